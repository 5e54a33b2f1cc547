package dev.verbsbench.bench.internal.plan;

import dev.verbsbench.bench.internal.binding.Regions;
import dev.verbsbench.bench.internal.fork.Workload;
import dev.verbsbench.bindings.Access;
import dev.verbsbench.bindings.CompletionQueue;
import dev.verbsbench.bindings.HostMemory;
import dev.verbsbench.bindings.QueuePair;
import dev.verbsbench.bindings.VerbsException;
import dev.verbsbench.fixtures.internal.Owner;
import dev.verbsbench.fixtures.internal.device.Adapter;
import dev.verbsbench.fixtures.internal.host.HostFacts;
import dev.verbsbench.fixtures.internal.link.Endpoint;
import dev.verbsbench.fixtures.internal.link.Patience;
import dev.verbsbench.fixtures.internal.link.Shape;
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
import org.jspecify.annotations.Nullable;

/** Asks the device, by trying, what it can do. JMH has no way to skip a benchmark once it has started. */
public final class Probe {
    private static final int LARGEST_INLINE_TRIED = 4096;
    /** Small regions are registered several to an invocation, to make the clock's own cost small. */
    private static final long REGISTRATION_BYTES = 1 << 20;

    private static final int MAX_REGIONS = 32;

    private final Adapter adapter;
    private final int maxDepth;
    private final int threads;
    private final @Nullable Integer wantedOps;
    private final Optional<String> twinsProblem;
    private final Map<List<Long>, Optional<String>> registrations = new HashMap<>();
    private final Map<Shape, Optional<String>> queues = new HashMap<>();
    private final long maxInline;

    /** {@code maxDepth} is what both hosts' devices allow, and {@code wantedOps} the user's {@code -opi}. */
    public Probe(
            Adapter adapter, int maxDepth, int threads, @Nullable Integer wantedOps, Optional<String> twinsProblem) {
        this.adapter = adapter;
        this.maxDepth = maxDepth;
        this.threads = threads;
        this.wantedOps = wantedOps;
        this.twinsProblem = twinsProblem;
        this.maxInline = findMaxInline();
    }

    public long maxInline() {
        return maxInline;
    }

    public Fit fit(Row row) {
        if (twinsProblem.isPresent()
                && (Set.of("c", "jni", "jna").contains(row.binding())
                        || row.family().equals("NativeCall"))) {
            return new Fit.Skipped(twinsProblem.get());
        }
        return switch (row.family()) {
            case "NativeCall" -> new Fit.Runs(Objects.requireNonNullElse(wantedOps, Workload.OPS));
            case "MrRegistration" -> registration(row);
            default -> lack(row).<Fit>map(Fit.Skipped::new).orElseGet(() -> dataPath(row));
        };
    }

    private Fit dataPath(Row row) {
        // One slot stays free for the signalled send that ends a run of unsignalled ones.
        int ops =
                Math.min(Objects.requireNonNullElse(wantedOps, Workload.OPS), Math.min(maxDepth, Shape.MAX_DEPTH) - 1);
        int batch = (int) row.number("batch", 1);
        if (batch > ops) {
            return new Fit.Skipped("a batch cannot exceed the " + ops
                    + " operations of an invocation; -opi sets those, up to the queues' size");
        }
        // Room in a queue is counted in bytes on some devices, and against the memlock limit, so only trying tells.
        Optional<String> refusal = cannotBuild(row, ops);
        while (refusal.isPresent() && ops / 2 >= batch) {
            ops /= 2;
            refusal = cannotBuild(row, ops);
        }
        return refusal.isPresent() ? new Fit.Skipped(refusal.get()) : new Fit.Runs(ops - ops % batch);
    }

    private Optional<String> cannotBuild(Row row, int ops) {
        long size = row.number("size", Workload.MESSAGE_SIZE);
        Shape shape = new Shape(
                ops + 1,
                size,
                row.family().equals("InlineSend") ? size : 0,
                row.family().equals("CqTimestamp") ? Shape.ReceiveQueue.extended(adapter) : Shape.ReceiveQueue.PLAIN);
        return queues.computeIfAbsent(
                shape,
                _ -> refusal(owner -> {
                    for (int i = 0; i < threads; i++) {
                        Endpoint _ = new Endpoint(owner, adapter, shape, null, new Patience(null));
                    }
                }));
    }

    /** Adds InlineSend at the device's own limit, which is rarely a power of two. */
    public List<Row> withInlineLimit(List<Row> rows) {
        List<Row> longer = new ArrayList<>(rows);
        for (Row row : rows) {
            if (row.family().equals("InlineSend") && maxInline > 0) {
                SortedMap<String, String> params = new TreeMap<>(row.params());
                params.put("size", String.valueOf(maxInline));
                longer.add(new Row(row.benchmark(), row.mode(), params));
            }
        }
        return longer.stream().distinct().toList();
    }

    private Optional<String> lack(Row row) {
        String device = adapter.device().name();
        long size = row.number("size", Workload.MESSAGE_SIZE);
        if (row.shortName().equals("CqTimestamp.withRead")
                && adapter.device().attributes().timestampMask() == 0) {
            return Optional.of(device + " has no completion timestamps");
        }
        if (row.family().equals("CqTimestamp")) {
            return refusal(owner -> owner.own(adapter.device().createExtendedCompletionQueue(1, false)))
                    .map(cause -> device + " has no extended completion queues: " + cause);
        }
        if (row.family().equals("InlineSend") && size > maxInline) {
            return Optional.of(device + " grants at most " + maxInline + " inline bytes");
        }
        long largest = Math.min(Shape.MAX_SIZE, adapter.port().maxMessageSize());
        if (size > largest) {
            return Optional.of("a message is at most " + largest + " bytes here");
        }
        return cannotRegister(Math.max(2 * size, Regions.PAGE), threads);
    }

    private Fit registration(Row row) {
        long size = row.number("size", 0);
        if (row.binding().equals("ffm-critical")) {
            return new Fit.Skipped("registration blocks in the kernel, so it must never be a critical call");
        }
        if (size == 0) {
            return new Fit.Skipped("a region cannot be empty");
        }
        int ops = wantedOps == null ? Math.clamp(REGISTRATION_BYTES / size, 1, MAX_REGIONS) : wantedOps;
        Optional<String> refusal = cannotRegister(size, (long) ops * threads);
        if (refusal.isPresent() && ops > 1) {
            ops = 1;
            refusal = cannotRegister(size, threads);
        }
        return refusal.isPresent() ? new Fit.Skipped(refusal.get()) : new Fit.Runs(ops);
    }

    private Optional<String> cannotRegister(long size, long count) {
        return registrations.computeIfAbsent(List.of(size, count), _ -> {
            long available = HostFacts.field("/proc/meminfo", "MemAvailable")
                    .map(text -> Long.parseLong(text.replace(" kB", "")) * 1024)
                    .orElse(Long.MAX_VALUE);
            if (Regions.stride(size) > available / 2 / count) {
                return Optional.of("it would lock more than half of the available memory");
            }
            return refusal(owner -> {
                for (long i = 0; i < count; i++) {
                    owner.own(adapter.domain().register(owner.own(HostMemory.allocate(size)), Access.LOCAL_WRITE));
                }
            });
        });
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

    private static Optional<String> refusal(Consumer<Owner> attempt) {
        try (Owner owner = new Owner()) {
            attempt.accept(owner);
            return Optional.empty();
        } catch (VerbsException e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }
}
