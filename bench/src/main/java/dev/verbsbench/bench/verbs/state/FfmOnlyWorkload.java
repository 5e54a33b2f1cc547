package dev.verbsbench.bench.verbs.state;

import dev.verbsbench.bench.binding.LoopKind;

/** The state of a benchmark that is written in FFM alone, and so has no C twin to be paired with. */
public abstract class FfmOnlyWorkload extends CheckedWorkload {
    @Override
    protected final boolean hasTwin() {
        return false;
    }

    @Override
    public final LoopKind loops() {
        return LoopKind.MODULE_API;
    }
}
