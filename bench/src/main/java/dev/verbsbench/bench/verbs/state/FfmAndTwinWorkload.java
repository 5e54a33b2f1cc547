package dev.verbsbench.bench.verbs.state;

import dev.verbsbench.bench.binding.LoopKind;
import java.util.Optional;

/** The state of a benchmark that is written twice: on the API of the bindings module, and in C. */
public abstract class FfmAndTwinWorkload extends CheckedWorkload {
    /** Why these values of the other parameters cannot be measured, if they cannot. */
    protected abstract Optional<String> paramConflict();

    @Override
    public final LoopKind loops() {
        return LoopKind.MODULE_API_AND_TWIN;
    }

    /** Any binding can list the kind, and would then get FFM's time under its own name. */
    @Override
    public final Optional<String> conflict() {
        return when(!loops().isOpenTo(binding), "rsockets, the mirror and copies run through c and ffm only")
                .or(this::paramConflict);
    }
}
