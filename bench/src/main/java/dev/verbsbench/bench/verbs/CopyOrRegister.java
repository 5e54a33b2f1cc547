package dev.verbsbench.bench.verbs;

import dev.verbsbench.bench.binding.Binding;
import dev.verbsbench.bench.binding.CBinding;
import dev.verbsbench.bench.binding.CCopyLoop;
import dev.verbsbench.bench.binding.LoopKind;
import dev.verbsbench.bench.binding.RegionLoops;
import dev.verbsbench.bench.binding.Regions;
import dev.verbsbench.bench.fork.Invocation;
import dev.verbsbench.bench.fork.Probe;
import dev.verbsbench.bench.fork.Requires;
import dev.verbsbench.bench.fork.Trial;
import dev.verbsbench.bench.fork.Values;
import dev.verbsbench.bench.verbs.state.CheckedWorkload;
import dev.verbsbench.bench.verbs.state.FfmAndTwinWorkload;
import dev.verbsbench.bindings.Access;
import dev.verbsbench.bindings.HostMemory;
import java.lang.foreign.MemorySegment;
import java.util.Optional;
import java.util.function.Function;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.CompilerControl;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;

/**
 * The two ways to make {@code size} bytes of unregistered memory ready to send. An op is one message.
 *
 * <p>The message has been written, so its pages exist, and it is in the caches as far as it fits. Neither way includes the
 * send. A message that comes from main memory makes copying dearer than this, and a cache of registrations makes
 * registering cheaper. The built-in device pins with {@code mlock} and has no translation table to load, so only a NIC
 * shows where the two cross.
 */
@OperationsPerInvocation(1)
public class CopyOrRegister extends VerbsBenchmark {
    private static final String FULL_SIZES = "64,256,1024,4096,16384,65536,262144,1048576,4194304,16777216,67108864";

    /** The launcher puts several small messages in an invocation, to make the clock's own cost small. */
    private static final long INVOCATION_BYTES = 1 << 20;

    /** Both ways take the same number of messages in turn. */
    private static final int MOST_REGIONS = 32;

    /** Messages, and a buffer that stays registered. A copy calls no verb, so all Java bindings would make the same one. */
    public static class Copied extends FfmAndTwinWorkload {
        @Param({"4096", "65536", "262144", "1048576", "16777216"})
        @Values(numbers = Values.Numbers.BYTES, full = FULL_SIZES)
        public long size;

        @Override
        protected Function<Binding, Invocation> setUp(Trial on) {
            int ops = on.ops();
            Regions messages =
                    Regions.allocate(on.owner(), on.adapter().domain(), size, Math.min(ops, MOST_REGIONS), false);
            MemorySegment all = messages.memory().segment();
            for (int i = 0; i < messages.count(); i++) {
                all.asSlice(messages.offset(i), size).fill((byte) (i + 1));
            }
            HostMemory buffer = on.owner().own(HostMemory.allocate(size));
            on.owner().own(on.adapter().domain().register(buffer, Access.LOCAL_WRITE));
            MemorySegment registered = buffer.segment();
            MemorySegment lastByte = all.asSlice(messages.offset((ops - 1) % messages.count()) + size - 1, 1);
            long stride = Regions.stride(size);
            return way -> new Invocation(
                    // Every invocation must prove its own copy.
                    () -> registered.asSlice(size - 1).fill((byte) 0),
                    way instanceof CBinding
                            ? new CCopyLoop(all, stride, registered, ops)
                            : () -> copyInTurn(all, stride, registered, ops),
                    () -> refuse(when(
                            lastByte.mismatch(registered.asSlice(size - 1)) >= 0,
                            "the last message's last byte did not reach the registered buffer")));
        }

        @CompilerControl(CompilerControl.Mode.DONT_INLINE)
        private static void copyInTurn(MemorySegment messages, long stride, MemorySegment registered, int count) {
            long offset = 0;
            for (int i = 0; i < count; i++) {
                MemorySegment.copy(messages, offset, registered, 0, registered.byteSize());
                offset = offset + stride == messages.byteSize() ? 0 : offset + stride;
            }
        }

        @Override
        protected Optional<String> paramConflict() {
            return when(size == 0, "a message cannot be empty");
        }

        @Override
        public int preferredOps(Probe probe) {
            return probe.wantedOps().orElse(Math.clamp(INVOCATION_BYTES / size, 1, OPS));
        }

        @Override
        public Optional<String> unmet(Probe probe, int ops, int threads) {
            return probe.cannotRegister(size, threads, false);
        }

        @Override
        public long lockedBytes() {
            return size;
        }
    }

    /** Messages that are each registered where they lie. */
    public static class RegisteredInPlace extends CheckedWorkload {
        @Param({"4096", "65536", "262144", "1048576", "16777216"})
        @Values(numbers = Values.Numbers.BYTES, full = FULL_SIZES)
        public long size;

        @Override
        protected Function<Binding, Invocation> setUp(Trial on) {
            Regions messages = Regions.allocate(on.owner(), on.adapter().domain(), size, on.ops(), false);
            messages.memory().segment().fill((byte) 1);
            return way -> {
                RegionLoops loops = way.regionLoops(messages);
                Runnable timed = () -> {
                    loops.register();
                    loops.deregister();
                };
                return new Invocation(Invocation.NOTHING, timed, Invocation.NOTHING);
            };
        }

        @Override
        protected boolean waits(Trial on) {
            return false;
        }

        @Override
        public LoopKind loops() {
            return LoopKind.REGIONS;
        }

        @Override
        public Optional<String> conflict() {
            return when(size == 0, "a message cannot be empty");
        }

        @Override
        public int preferredOps(Probe probe) {
            return probe.wantedOps().orElse(Math.clamp(INVOCATION_BYTES / size, 1, MOST_REGIONS));
        }

        @Override
        public Optional<String> unmet(Probe probe, int ops, int threads) {
            return probe.cannotRegister(size, (long) ops * threads, false);
        }

        @Override
        public long lockedBytes() {
            return size;
        }
    }

    /**
     * Timed: the copy. Not timed: registering the buffer, which is done once for all messages. Its instructions are not
     * counted, since one string instruction may copy any number of bytes.
     */
    @Benchmark
    @Requires(peer = false, state = Copied.class)
    public void copy(Copied message) {
        message.invoke();
    }

    /** Timed: {@code ibv_reg_mr}, and the {@code ibv_dereg_mr} that must follow before the memory can be freed. */
    @Benchmark
    @Requires(peer = false, state = RegisteredInPlace.class)
    public void register(RegisteredInPlace messages) {
        messages.invoke();
    }
}
