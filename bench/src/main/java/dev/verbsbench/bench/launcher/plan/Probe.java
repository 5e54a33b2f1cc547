package dev.verbsbench.bench.launcher.plan;

import dev.verbsbench.bench.fork.Workload;
import dev.verbsbench.bindings.CompletionQueue;
import dev.verbsbench.bindings.QueuePair;
import dev.verbsbench.bindings.VerbsException;
import dev.verbsbench.fixtures.internal.FixtureException;
import dev.verbsbench.fixtures.internal.Owner;
import dev.verbsbench.fixtures.internal.control.Control;
import dev.verbsbench.fixtures.internal.control.Message;
import dev.verbsbench.fixtures.internal.device.Adapter;
import dev.verbsbench.fixtures.internal.link.Demand;
import dev.verbsbench.fixtures.internal.link.Link;
import dev.verbsbench.fixtures.internal.link.Shape;
import dev.verbsbench.fixtures.internal.peer.Peer;
import dev.verbsbench.fixtures.internal.peer.ServerLimits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Asks the device and the peer, by trying, what they can do. JMH has no way to skip a benchmark once it has started. */
public final class Probe {
    private static final int LARGEST_INLINE_TRIED = 4096;

    /** Two connections hear the peer's heartbeat up to a second apart. */
    public static final Duration HEARTBEAT_LAG = Duration.ofMillis(1200);

    private static final Duration LEAST_TIME_TO_FREE = Duration.ofMillis(100);

    private final Adapter adapter;
    private final @Nullable Peer peer;
    private final int maxDepth;
    private final int threads;
    private final @Nullable Integer wantedOps;
    private final Optional<String> twinsProblem;
    private final Map<Object, Optional<String>> answers = new HashMap<>();
    private final long maxInline;
    private @Nullable Message welcome;
    private long nanosToFree = LEAST_TIME_TO_FREE.toNanos();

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

    public Fit fit(PlannedRow row) {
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
            return lack(visit.welcome(), service)
                    .or(() -> ask.apply(visit.control()).map(reason -> "at the peer, " + reason));
        }
    }

    Optional<String> lacksService(String service) {
        return lack(welcome(), service);
    }

    private static Optional<String> lack(Message welcome, String service) {
        return List.of(welcome.fields().getOrDefault("services", "").split(",", -1))
                        .contains(service)
                ? Optional.empty()
                : Optional.of("the peer's release does not have this benchmark; run the same one on both hosts");
    }

    private Message welcome() {
        if (welcome == null) {
            try (Owner owner = new Owner()) {
                welcome = Objects.requireNonNull(peer).visit(owner).welcome();
            }
        }
        return welcome;
    }

    /** What failed an attempt that needs the peer. If the peer or the path is lost this throws, since that says nothing of a row. */
    Optional<RuntimeException> failureWithPeer(BiConsumer<Owner, Peer> attempt) {
        Peer tried = Objects.requireNonNull(peer);
        try (Owner watch = new Owner()) {
            // The attempt's own connection ends with a refusal as it does with the peer. This one asks for nothing.
            Control witness = tried.visit(watch).control();
            long start = System.nanoTime();
            try (Owner owner = new Owner()) {
                attempt.accept(owner, tried);
                return Optional.empty();
            } catch (FixtureException | VerbsException e) {
                // After a long wait a frozen peer's deadline is about to pass here too, and a visit would start
                // another.
                witness.poll(Duration.ofNanos(Math.min(System.nanoTime() - start, HEARTBEAT_LAG.toNanos())));
                requireSmallestLink(tried);
                return Optional.of(e);
            }
        }
    }

    /** Why every thread cannot have a link of that shape, as when the peer may not lock that much. */
    Optional<String> cannotLink(Shape shape) {
        Peer tried = peer;
        if (tried == null) {
            return Optional.empty();
        }
        return once(
                List.of(tried.address(), shape),
                () -> refusalOfLinks(tried, shape).flatMap(_ -> {
                    // The peer may still have held the memory of the attempt before, which it frees in its own time.
                    LockSupport.parkNanos(nanosToFree);
                    return refusalOfLinks(tried, shape);
                }));
    }

    /** A run has had such a link already. If it fails now, a port or the path has broken, and no row may be skipped for that. */
    private void requireSmallestLink(Peer tried) {
        LockSupport.parkNanos(nanosToFree);
        try (Owner owner = new Owner()) {
            Link _ = tried.link(owner, adapter, Shape.plain(1, Workload.MESSAGE_SIZE));
        }
    }

    /** What either end refuses. A link that connects and then does not work is left to fail its row. */
    private Optional<String> refusalOfLinks(Peer tried, Shape shape) {
        long start = System.nanoTime();
        Optional<RuntimeException> failure = failureWithPeer((owner, _) -> {
            for (int i = 0; i < threads; i++) {
                Link _ = tried.link(owner, adapter, shape);
            }
        });
        if (failure.isEmpty()) {
            nanosToFree = Math.max(nanosToFree, System.nanoTime() - start);
        }
        String refused = "the peer at " + tried.address() + " reports: ";
        return failure.filter(e -> e instanceof VerbsException
                        || String.valueOf(e.getMessage()).startsWith(refused))
                .map(e -> String.valueOf(e.getMessage()).replace(refused, "at the peer, "));
    }

    /** Why the limits that the peer states do not let every thread have that much. */
    Optional<String> pastPeersLimits(Demand each) {
        if (peer == null) {
            return Optional.empty();
        }
        return ServerLimits.statedIn(welcome())
                .flatMap(limits -> limits.exceededBy(each.times(threads)))
                .map(reason -> "at the peer, " + reason);
    }

    /** Adds InlineSend at the device's own limit, which is rarely a power of two. */
    public List<PlannedRow> withInlineLimit(List<PlannedRow> rows) {
        List<PlannedRow> longer = new ArrayList<>(rows);
        for (PlannedRow row : rows) {
            if (row.family().equals("InlineSend") && maxInline > 0) {
                SortedMap<String, String> params = new TreeMap<>(row.params());
                params.put("size", String.valueOf(maxInline));
                longer.add(new PlannedRow(row.benchmark(), row.mode(), params, row.ownThreads()));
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
