package dev.verbsbench.bench.verbs;

import dev.verbsbench.bench.binding.Binding;
import dev.verbsbench.bench.binding.LoopKind;
import dev.verbsbench.bench.binding.RegionLoops;
import dev.verbsbench.bench.binding.Regions;
import dev.verbsbench.bench.fork.Invocation;
import dev.verbsbench.bench.fork.Probe;
import dev.verbsbench.bench.fork.Requires;
import dev.verbsbench.bench.fork.Suites;
import dev.verbsbench.bench.fork.Trial;
import dev.verbsbench.bench.fork.Values;
import dev.verbsbench.bench.verbs.state.CheckedWorkload;
import dev.verbsbench.bindings.Device;
import java.util.Optional;
import java.util.function.Function;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;

/**
 * {@code ibv_reg_mr} and {@code ibv_dereg_mr}, per region, with local write access.
 *
 * <p>Timed: the one call in the name. Not timed: the opposite call, and touching or discarding the pages. Fresh pages do
 * not exist yet, so registering them includes the kernel's faulting them in; transparent huge pages change that a lot.
 * The built-in device pins with {@code mlock} and has no translation table to load. On-demand registration
 * pins nothing and leaves the cost to the first access, which is not timed here.
 */
@OperationsPerInvocation(1)
public class MrRegistration extends VerbsBenchmark {
    /** The launcher registers small regions several to an invocation, to make the clock's own cost small. */
    private static final long INVOCATION_BYTES = 1 << 20;

    private static final int MOST_REGIONS = 32;

    /** The parameters of all four benchmarks. Registration blocks, so there is no critical call of it. */
    public abstract static class Memory extends CheckedWorkload {
        @Param({"4096", "1048576", "1073741824"})
        @Values(numbers = Values.Numbers.BYTES, full = "4096,32768,262144,2097152,16777216,134217728,1073741824")
        public long size;

        @Param({"touched", "fresh"})
        @Values(oneOf = "touched,fresh")
        public String pages;

        abstract Invocation invocation(Runnable preparePages, RegionLoops loops);

        boolean onDemand() {
            return false;
        }

        @Override
        protected final Function<Binding, Invocation> setUp(Trial on) {
            Regions regions = Regions.allocate(on.owner(), on.adapter().domain(), size, on.ops(), onDemand());
            if (onDemand()) {
                on.noteOnDemand();
            }
            boolean fresh = pages.equals("fresh");
            if (!fresh) {
                regions.memory().segment().fill((byte) 1);
            }
            Runnable preparePages = fresh ? regions.memory()::discard : Invocation.NOTHING;
            return way -> invocation(preparePages, way.regionLoops(regions));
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
            return when(size == 0, "a region cannot be empty");
        }

        @Override
        public int preferredOps(Probe probe) {
            return probe.wantedOps().orElse(Math.clamp(INVOCATION_BYTES / size, 1, MOST_REGIONS));
        }

        @Override
        public Optional<String> unmet(Probe probe, int ops, int threads) {
            Device device = probe.adapter().device();
            return when(
                            onDemand() && !device.attributes().hasOnDemandPaging(),
                            device.name() + " has no on-demand paging")
                    .or(() -> probe.cannotRegister(size, (long) ops * threads, onDemand()));
        }

        @Override
        public long lockedBytes() {
            return onDemand() ? 0 : size;
        }
    }

    /** Memory that is not registered. */
    public static class Unregistered extends Memory {
        @Override
        Invocation invocation(Runnable preparePages, RegionLoops loops) {
            return new Invocation(preparePages, loops::register, loops::deregister);
        }
    }

    /** Memory that has just been registered. */
    public static class Registered extends Memory {
        @Override
        Invocation invocation(Runnable preparePages, RegionLoops loops) {
            Runnable register = () -> {
                preparePages.run();
                loops.register();
            };
            return new Invocation(register, loops::deregister, Invocation.NOTHING);
        }
    }

    /** Memory that is to be paged on demand. */
    public static class UnregisteredOnDemand extends Unregistered {
        @Override
        boolean onDemand() {
            return true;
        }
    }

    /** Memory that has just been registered for paging on demand. */
    public static class RegisteredOnDemand extends Registered {
        @Override
        boolean onDemand() {
            return true;
        }
    }

    @Benchmark
    @Requires(peer = false, state = Unregistered.class, oldestJdk = 17)
    @Suites(quick = true)
    public void register(Unregistered memory) {
        memory.invoke();
    }

    @Benchmark
    @Requires(peer = false, state = Registered.class, oldestJdk = 17)
    public void deregister(Registered memory) {
        memory.invoke();
    }

    @Benchmark
    @Requires(peer = false, state = UnregisteredOnDemand.class, oldestJdk = 17)
    public void onDemandRegister(UnregisteredOnDemand memory) {
        memory.invoke();
    }

    @Benchmark
    @Requires(peer = false, state = RegisteredOnDemand.class, oldestJdk = 17)
    public void onDemandDeregister(RegisteredOnDemand memory) {
        memory.invoke();
    }
}
