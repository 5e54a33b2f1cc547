package dev.verbsbench.bench.internal.plan;

import dev.verbsbench.bindings.CompletionQueue;
import dev.verbsbench.bindings.QueuePair;
import dev.verbsbench.bindings.VerbsException;
import dev.verbsbench.fixtures.internal.Owner;
import dev.verbsbench.fixtures.internal.control.Control;
import dev.verbsbench.fixtures.internal.control.Message;
import dev.verbsbench.fixtures.internal.device.Adapter;
import dev.verbsbench.fixtures.internal.link.Demand;
import dev.verbsbench.fixtures.internal.peer.Limits;
import dev.verbsbench.fixtures.internal.peer.Peer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Asks the device and the peer, by trying, what they can do. JMH has no way to skip a benchmark once it has started. */
public final class Probe {
    private static final int LARGEST_INLINE_TRIED = 4096;

    private final Adapter adapter;
    private final @Nullable Peer peer;
    private final int maxDepth;
    private final int threads;
    private final @Nullable Integer wantedOps;
    private final Optional<String> twinsProblem;
    private final Map<Object, Optional<String>> answers = new HashMap<>();
    private final long maxInline;
    private @Nullable Message welcome;

    /** {@code maxDepth} is what both hosts' devices allow, and {@code wantedOps} the user's {@code -opi}. */
    public Probe(
            Adapter adapter,
            @Nullable Peer peer,
            int maxDepth,
            int threads,
            @Nullable Integer wantedOps,
            Optional<String> twinsProblem) {
        this.adapter = adapter;
        this.peer = peer;
        this.maxDepth = maxDepth;
        this.threads = threads;
        this.wantedOps = wantedOps;
        this.twinsProblem = twinsProblem;
        this.maxInline = findMaxInline();
    }

    public Fit fit(Row row) {
        if (twinsProblem.isPresent() && Set.of("c", "jni", "jna").contains(row.binding())) {
            return new Fit.Skipped(twinsProblem.get());
        }
        return Family.of(row.family()).fit(row, this);
    }

    public long maxInline() {
        return maxInline;
    }

    Adapter adapter() {
        return adapter;
    }

    int maxDepth() {
        return maxDepth;
    }

    int threads() {
        return threads;
    }

    Optional<Integer> wantedOps() {
        return Optional.ofNullable(wantedOps);
    }

    Optional<String> twinsProblem() {
        return twinsProblem;
    }

    /** Remembers the answer, since the rows of several bindings ask the same question. */
    Optional<String> once(Object question, Supplier<Optional<String>> ask) {
        return answers.computeIfAbsent(question, _ -> ask.get());
    }

    /** Why the peer cannot do something, asked of one of its services over a connection of its own. */
    Optional<String> askPeer(String service, Function<Control, Optional<String>> ask) {
        try (Owner owner = new Owner()) {
            Peer.Visit visit = Objects.requireNonNull(peer).visit(owner);
            String offered = visit.welcome().fields().getOrDefault("services", "");
            return List.of(offered.split(",", -1)).contains(service)
                    ? ask.apply(visit.control()).map(reason -> "at the peer, " + reason)
                    : Optional.of("the peer's release does not have this benchmark; run the same one on both hosts");
        }
    }

    /** Why the limits that the peer states do not let every thread have that much. */
    Optional<String> pastPeersLimits(Demand each) {
        if (peer == null) {
            return Optional.empty();
        }
        if (welcome == null) {
            try (Owner owner = new Owner()) {
                welcome = peer.visit(owner).welcome();
            }
        }
        return Limits.statedIn(welcome)
                .flatMap(limits -> limits.exceededBy(each.times(threads)))
                .map(reason -> "at the peer, " + reason);
    }

    /** Adds InlineSend at the device's own limit, which is rarely a power of two. */
    public List<Row> withInlineLimit(List<Row> rows) {
        List<Row> longer = new ArrayList<>(rows);
        for (Row row : rows) {
            if (row.family().equals("InlineSend") && maxInline > 0) {
                SortedMap<String, String> params = new TreeMap<>(row.params());
                params.put("size", String.valueOf(maxInline));
                longer.add(new Row(row.benchmark(), row.mode(), params, row.ownThreads()));
            }
        }
        return longer.stream().distinct().toList();
    }

    /** No query gives the limit, so it is the largest size that creating a queue pair accepts. */
    private long findMaxInline() {
        long accepted = 0;
        long refused = LARGEST_INLINE_TRIED + 1;
        while (refused - accepted > 1) {
            long tried = (accepted + refused) / 2;
            if (grantsInline(tried)) {
                accepted = tried;
            } else {
                refused = tried;
            }
        }
        return accepted;
    }

    private boolean grantsInline(long bytes) {
        try (CompletionQueue queue = adapter.device().createCompletionQueue(2);
                QueuePair pair = adapter.domain().createQueuePair(queue, queue, new QueuePair.Capacity(1, 1, bytes))) {
            return pair.capacity().inlineBytes() >= bytes;
        } catch (VerbsException e) {
            return false;
        }
    }

    /** The message of the verb that fails the attempt, if one does. */
    static Optional<String> refusal(Consumer<Owner> attempt) {
        try (Owner owner = new Owner()) {
            attempt.accept(owner);
            return Optional.empty();
        } catch (VerbsException e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }
}
