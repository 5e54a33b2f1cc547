package dev.verbsbench.bench.internal.cm;

import dev.verbsbench.bench.internal.binding.Binding;
import dev.verbsbench.bench.internal.fork.Invocation;
import dev.verbsbench.bench.internal.fork.Trial;
import dev.verbsbench.bench.internal.fork.Workload;
import dev.verbsbench.fixtures.internal.link.Patience;
import dev.verbsbench.fixtures.internal.setup.Caller;
import dev.verbsbench.fixtures.internal.setup.Phase;
import java.util.Locale;
import java.util.function.Function;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** An invocation is one new connection, of which the phase that the benchmark's method names is on the clock. */
@State(Scope.Thread)
public abstract class SetupWorkload extends Workload {
    @Param("ffm")
    public String binding;

    @Override
    protected final boolean hasTwin() {
        return false;
    }

    @Override
    protected final Function<Binding, Invocation> build(Trial on) {
        String method = on.cast().benchmark().substring(on.cast().benchmark().indexOf('.') + 1);
        Phase phase = Phase.valueOf(method.replaceAll("[A-Z]", "_$0").toUpperCase(Locale.ROOT));
        Caller caller = on.peer().connect(on.owner(), control -> {
            on.waitWith(new Patience(control));
            return new Caller(
                    on.owner(), on.adapter().choice(), control, on.cast().threads());
        });
        on.note("route", caller.route());
        return _ -> new Invocation(() -> caller.prepare(phase), caller::step, caller::finish);
    }
}
