package dev.verbsbench.bench.verbs.cm;

import dev.verbsbench.bench.binding.Binding;
import dev.verbsbench.bench.fork.Invocation;
import dev.verbsbench.bench.fork.Trial;
import dev.verbsbench.bench.fork.Workload;
import dev.verbsbench.fixtures.internal.link.PollDeadline;
import dev.verbsbench.fixtures.internal.setup.Phase;
import dev.verbsbench.fixtures.internal.setup.SetupClient;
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
        String method = on.role().benchmark().substring(on.role().benchmark().indexOf('.') + 1);
        Phase phase = Phase.valueOf(method.replaceAll("[A-Z]", "_$0").toUpperCase(Locale.ROOT));
        SetupClient caller = on.peer().connect(on.owner(), control -> {
            on.waitWith(new PollDeadline(control));
            return new SetupClient(
                    on.owner(), on.adapter().choice(), control, on.role().threads());
        });
        on.note("route", caller.route());
        return _ -> new Invocation(() -> caller.prepare(phase), caller::step, caller::finish);
    }
}
