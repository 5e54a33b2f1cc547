package dev.verbsbench.bench.binding.loops;

import dev.verbsbench.bench.binding.RegionLoops;
import dev.verbsbench.bench.binding.Regions;
import org.openjdk.jmh.annotations.CompilerControl;

/** The registration loops of every Java binding. */
public abstract class JavaRegionLoops implements RegionLoops {
    protected final Regions regions;

    protected JavaRegionLoops(Regions regions) {
        this.regions = regions;
    }

    protected abstract void registerOne(int index);

    protected abstract void deregisterOne(int index);

    @Override
    @CompilerControl(CompilerControl.Mode.DONT_INLINE)
    public final void register() {
        for (int i = 0; i < regions.count(); i++) {
            registerOne(i);
        }
    }

    @Override
    @CompilerControl(CompilerControl.Mode.DONT_INLINE)
    public final void deregister() {
        for (int i = 0; i < regions.count(); i++) {
            deregisterOne(i);
        }
    }

    protected final void deregistered(int status) {
        if (status != 0) {
            throw regions.failure("ibv_dereg_mr", status);
        }
    }
}
