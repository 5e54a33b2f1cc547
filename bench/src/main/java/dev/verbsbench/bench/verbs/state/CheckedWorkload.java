package dev.verbsbench.bench.verbs.state;

import dev.verbsbench.bench.binding.Binding;
import dev.verbsbench.bench.binding.Bindings;
import dev.verbsbench.bench.binding.Twins;
import dev.verbsbench.bench.fork.DeclaredParam;
import dev.verbsbench.bench.fork.Invocation;
import dev.verbsbench.bench.fork.Requirements;
import dev.verbsbench.bench.fork.Trial;
import dev.verbsbench.bench.fork.Workload;
import dev.verbsbench.fixtures.FixtureException;
import java.util.Optional;
import java.util.function.Function;
import org.openjdk.jmh.annotations.Param;

/** A state that refuses what it cannot measure. The launcher asks first and skips such a row, but plain JMH does not. */
public abstract class CheckedWorkload extends Workload implements Requirements {
    /** Plain JMH's default, which can run every benchmark. The launcher takes the values from {@link Bindings}. */
    @Param("ffm")
    public String binding;

    /** Builds the fixture, and returns how to make an invocation on it for any binding. */
    protected abstract Function<Binding, Invocation> setUp(Trial on);

    @Override
    protected final Function<Binding, Invocation> build(Trial on) {
        refuse(DeclaredParam.allOf(getClass()).values().stream()
                .flatMap(param -> param.objectionIn(this, on.bindings()).stream())
                .findFirst()
                .or(() -> on.bindings().whyNot(binding, loops(), verbs(), Twins::problem))
                .or(this::conflict)
                .or(() -> mismatch(on.bindings().named(binding), on::adapter)));
        int valid = validOps(on.ops());
        if (valid != on.ops()) {
            throw new FixtureException(
                    "these parameters do not allow " + on.ops() + " operations per invocation; add -opi " + valid);
        }
        return setUp(on);
    }

    /** Fails the row, if there is a reason to. */
    protected static void refuse(Optional<String> reason) {
        if (reason.isPresent()) {
            throw new FixtureException(reason.get());
        }
    }

    /** The reason, if the condition holds. */
    protected static Optional<String> when(boolean condition, String reason) {
        return condition ? Optional.of(reason) : Optional.empty();
    }

    /** The largest multiple of {@code unit} up to {@code wanted}, or else {@code unit}. */
    protected static int multipleOf(long unit, int wanted) {
        return Math.clamp(Math.max(wanted - wanted % unit, unit), 1, Integer.MAX_VALUE);
    }
}
