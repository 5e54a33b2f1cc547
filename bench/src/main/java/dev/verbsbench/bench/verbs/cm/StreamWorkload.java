package dev.verbsbench.bench.verbs.cm;

import dev.verbsbench.bench.binding.Binding;
import dev.verbsbench.bench.fork.Invocation;
import dev.verbsbench.bench.fork.Trial;
import dev.verbsbench.bench.fork.Workload;
import dev.verbsbench.bindings.StreamSocket;
import dev.verbsbench.fixtures.internal.stream.StreamLink;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** A connected socket of either stack. Each iteration sends new bytes, which are checked when its clock has stopped. */
@State(Scope.Thread)
public abstract class StreamWorkload extends Workload {
    @Param("ffm")
    public String binding;

    @Param({"rsocket", "tcp"})
    public String stack;

    @Param({"64", "4096", "65536"})
    public long size;

    private @Nullable StreamLink link;

    /** The stack that a value of the parameter names. */
    public static StreamSocket.Stack stackNamed(String name) {
        return StreamSocket.Stack.valueOf(name.toUpperCase(Locale.ROOT));
    }

    protected abstract Invocation invocation(StreamLink over, int ops);

    @Override
    protected final boolean hasTwin() {
        return false;
    }

    @Override
    protected final Function<Binding, Invocation> build(Trial on) {
        StreamLink built = on.peer()
                .connect(
                        on.owner(),
                        control -> new StreamLink(on.owner(), on.adapter(), control, stackNamed(stack), size));
        link = built;
        on.waitWith(built.pollDeadline());
        on.note("route", built.route());
        return _ -> invocation(built, on.ops());
    }

    @Setup(Level.Iteration)
    public final void prepare() {
        run(Objects.requireNonNull(link)::prepare);
    }

    @TearDown(Level.Iteration)
    public final void verify() {
        run(Objects.requireNonNull(link)::verify);
    }
}
