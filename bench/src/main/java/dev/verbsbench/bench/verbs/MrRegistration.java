package dev.verbsbench.bench.verbs;

import dev.verbsbench.bench.binding.Binding;
import dev.verbsbench.bench.binding.RegionLoops;
import dev.verbsbench.bench.binding.Regions;
import dev.verbsbench.bench.fork.Invocation;
import dev.verbsbench.bench.fork.Trial;
import dev.verbsbench.bench.fork.Workload;
import java.util.function.Function;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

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
    /** The parameters of all four benchmarks. Registration blocks, so there is no critical call of it. */
    @State(Scope.Thread)
    public abstract static class Memory extends Workload {
        @Param({"c", "jni", "jna", "jextract", "ffm"})
        public String binding;

        @Param({"4096", "1048576", "1073741824"})
        public long size;

        @Param({"touched", "fresh"})
        public String pages;

        abstract Invocation invocation(Runnable preparePages, RegionLoops loops);

        boolean onDemand() {
            return false;
        }

        @Override
        protected final Function<Binding, Invocation> build(Trial on) {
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
    }

    /** Memory that is not registered. */
    @State(Scope.Thread)
    public static class Unregistered extends Memory {
        @Override
        Invocation invocation(Runnable preparePages, RegionLoops loops) {
            return new Invocation(preparePages, loops::register, loops::deregister);
        }
    }

    /** Memory that has just been registered. */
    @State(Scope.Thread)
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
    @State(Scope.Thread)
    public static class UnregisteredOnDemand extends Unregistered {
        @Override
        boolean onDemand() {
            return true;
        }
    }

    /** Memory that has just been registered for paging on demand. */
    @State(Scope.Thread)
    public static class RegisteredOnDemand extends Registered {
        @Override
        boolean onDemand() {
            return true;
        }
    }

    @Benchmark
    public void register(Unregistered memory) {
        memory.invoke();
    }

    @Benchmark
    public void deregister(Registered memory) {
        memory.invoke();
    }

    @Benchmark
    public void onDemandRegister(UnregisteredOnDemand memory) {
        memory.invoke();
    }

    @Benchmark
    public void onDemandDeregister(RegisteredOnDemand memory) {
        memory.invoke();
    }
}
