package dev.verbsbench.bench.fork;

import dev.verbsbench.bench.binding.Regions;
import dev.verbsbench.bench.host.HostFacts;
import dev.verbsbench.bench.peer.Link;
import dev.verbsbench.bench.peer.Peer;
import dev.verbsbench.bench.peer.Shape;
import dev.verbsbench.bindings.HostMemory;
import dev.verbsbench.bindings.VerbsException;
import dev.verbsbench.fixtures.Adapter;
import dev.verbsbench.fixtures.Control;
import dev.verbsbench.fixtures.FixtureException;
import dev.verbsbench.fixtures.Owner;
import dev.verbsbench.fixtures.PeerException;
import dev.verbsbench.fixtures.QueuePairs;
import dev.verbsbench.fixtures.Request;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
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

    public long maxInline() {
        return maxInline;
    }

    public Adapter adapter() {
        return adapter;
    }

    public int maxDepth() {
        return maxDepth;
    }

    /** The run's threads. A variation may have others. */
    public int threads() {
        return threads;
    }

    public Optional<Integer> wantedOps() {
        return Optional.ofNullable(wantedOps);
    }

    public Optional<String> twinsProblem() {
        return twinsProblem;
    }

    /** Remembers the answer, since the rows of several bindings ask the same question. */
    public Optional<String> once(Object question, Supplier<Optional<String>> ask) {
        return answers.computeIfAbsent(question, _ -> ask.get());
    }

    /** Why the peer says that it cannot give that many threads such a connection each. */
    public Optional<String> askPeer(Request request, int count) {
        Peer asked = peer;
        if (asked == null) {
            return Optional.empty();
        }
        return once(
                List.of(request, count), () -> asked.whyNot(request, count).map(reason -> "at the peer, " + reason));
    }

    /** Why an attempt to connect to the peer fails, if it does. */
    public Optional<String> cannotConnect(BiConsumer<Owner, Peer> attempt) {
        return failureWithPeer(attempt).map(e -> String.valueOf(e.getMessage()));
    }

    /** What failed an attempt that needs the peer. If the peer or the path is lost this throws, since that says nothing of a row. */
    private Optional<RuntimeException> failureWithPeer(BiConsumer<Owner, Peer> attempt) {
        Peer tried = Objects.requireNonNull(peer);
        try (Owner watch = new Owner()) {
            // The attempt's own connection ends with a refusal as it does with the peer. This one asks for nothing.
            Control witness = tried.openSession(watch).control();
            long start = System.nanoTime();
            try (Owner owner = new Owner()) {
                attempt.accept(owner, tried);
                return Optional.empty();
            } catch (FixtureException | VerbsException e) {
                // After a long wait a frozen peer's deadline is about to pass here too, and a new session would start
                // another.
                witness.poll(Duration.ofNanos(Math.min(System.nanoTime() - start, HEARTBEAT_LAG.toNanos())));
                requireSmallestLink(tried);
                return Optional.of(e);
            }
        }
    }

    /** Why that many regions cannot be registered here. */
    public Optional<String> cannotRegister(long size, long count, boolean onDemand) {
        return once(
                List.of(size, count, onDemand),
                () -> HostFacts.cannotLock(Regions.stride(size), count)
                        .or(() -> refusal(owner -> {
                            for (long i = 0; i < count; i++) {
                                HostMemory memory = owner.own(HostMemory.allocate(size));
                                owner.own(adapter.domain().register(memory, Regions.access(onDemand)));
                            }
                        })));
    }

    /** Why that many queue pairs of that shape cannot be created here. */
    public Optional<String> cannotCreate(Shape shape, int count) {
        return once(
                List.of(shape, count),
                () -> refusal(owner -> {
                    for (int i = 0; i < count; i++) {
                        QueuePairs _ = QueuePairs.create(owner, adapter, shape.request());
                    }
                }));
    }

    /** Why that many threads cannot have a link of that shape, as when the peer may not lock that much. */
    public Optional<String> cannotLink(Shape shape, int count) {
        Peer tried = peer;
        if (tried == null) {
            return Optional.empty();
        }
        return once(
                List.of(tried.address(), shape, count),
                () -> refusalOfLinks(tried, shape, count).flatMap(_ -> {
                    // The peer may still have held the memory of the attempt before, which it frees in its own time.
                    LockSupport.parkNanos(nanosToFree);
                    return refusalOfLinks(tried, shape, count);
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
    private Optional<String> refusalOfLinks(Peer tried, Shape shape, int count) {
        long start = System.nanoTime();
        Optional<RuntimeException> failure = failureWithPeer((owner, _) -> {
            for (int i = 0; i < count; i++) {
                Link _ = tried.link(owner, adapter, shape);
            }
        });
        if (failure.isEmpty()) {
            nanosToFree = Math.max(nanosToFree, System.nanoTime() - start);
        }
        return failure.flatMap(e -> switch (e) {
            case VerbsException _ -> Optional.of(String.valueOf(e.getMessage()));
            case PeerException refusal -> refusal.report().map(reason -> "at the peer, " + reason);
            default -> Optional.empty();
        });
    }

    /** Why the device has no direct data path. */
    static Optional<String> cannotGoDirect(Adapter adapter) {
        return refusal(
                owner -> QueuePairs.create(owner, adapter, Request.of(1, 0).with(Request.Feature.DIRECT)));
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
        try (Owner owner = new Owner()) {
            Request request = Request.of(1, 0).withRemoteAccess().withInline(bytes);
            return QueuePairs.create(owner, adapter, request).first().capacity().inlineBytes() >= bytes;
        } catch (VerbsException e) {
            return false;
        }
    }

    /** The message of the verb that fails the attempt, if one does. */
    public static Optional<String> refusal(Consumer<Owner> attempt) {
        try (Owner owner = new Owner()) {
            attempt.accept(owner);
            return Optional.empty();
        } catch (VerbsException e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }
}
