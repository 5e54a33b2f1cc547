package dev.verbsbench.bench.fork;

import dev.verbsbench.bench.binding.Binding;
import dev.verbsbench.bench.binding.CBinding;
import dev.verbsbench.bench.binding.Twins;
import dev.verbsbench.fixtures.FixtureException;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.ThreadParams;

/** The base of every benchmark's state. A subclass builds its fixture once, and says what an invocation is on it. */
@State(Scope.Thread)
public abstract class Workload {
    /** Operations in a data-path invocation, unless the device's queues are smaller. */
    public static final int OPS = 1024;
    /** Bytes in a message where the size is no parameter. */
    public static final long MESSAGE_SIZE = 64;

    private Trial trial;
    private Thread thread;
    private Invocation invocation;
    private @Nullable Pairing pairing;
    private volatile boolean failed;
    private volatile boolean ended;

    /** Builds the fixture, and returns how to make an invocation on it for any binding. */
    protected abstract Function<Binding, Invocation> build(Trial on);

    /** Whether the {@code c} binding can make the same invocation. Without it a row has no paired metrics. */
    protected boolean hasTwin() {
        return true;
    }

    /** Whether that binding may alternate with others on this fixture. If not, its row has no paired metrics. */
    protected boolean pairs(Binding way) {
        return true;
    }

    /** What the timed region does once, whatever the binding and the number of operations. Pairing subtracts its time. */
    protected Runnable fixedWork() {
        return Invocation.NOTHING;
    }

    /** Whether so few operations would be lost in a cost that {@link #fixedWork} cannot repeat. They then get no ratio to C. */
    protected boolean isTooShortToPair(int ops) {
        return false;
    }

    /** Whether the timed region may wait for a peer or a device. Its instructions are then not counted. */
    protected boolean waits(Trial on) {
        return true;
    }

    /** Adds the secondary metrics of the iteration that has just ended. */
    protected void report(Metrics metrics) {}

    /** Forgets what {@link #report} would say, before an iteration. */
    protected void resetMetrics() {}

    @Setup(Level.Trial)
    public final void open(BenchmarkParams row, ThreadParams place) {
        ForkContext context = ForkContext.INSTANCE;
        context.enter(row, false);
        ForkSettings settings = ForkSettings.current();
        ThreadRole role = ThreadRole.of(row, place);
        trial = new Trial(settings, role);
        failed = true;
        context.add(this);
        if (!context.isProfiled()) {
            PlainJmh.requireMeaningfulMode(row);
            PlainJmh.nameDevice(trial);
        }
        Binding measured = runnable(role.binding());
        buildInvocations(measured);
        if (pairing != null || measured.loopsInC()) {
            Twins.warmUp();
        }
        // The first call links handles and loads classes, which would fill a short iteration.
        before();
        invoke();
        after();
        resetMetrics();
    }

    /** Sets the state up without JMH. The caller closes it. */
    final void open(ForkSettings with, ThreadRole role) {
        trial = new Trial(with, role);
        buildInvocations(runnable(role.binding()));
    }

    /** On an older JDK an FFM binding would run, but through a stand-in, and give a wrong number. */
    private Binding runnable(String name) {
        Binding binding = trial.bindings().named(name);
        if (Runtime.version().feature() < binding.oldestJdk()) {
            throw new FixtureException(name + " needs JDK " + binding.oldestJdk() + " or later");
        }
        return binding;
    }

    private void buildInvocations(Binding measured) {
        thread = Thread.currentThread();
        Function<Binding, Invocation> invocations = build(trial);
        ForkTask task = trial.settings().task();
        invocation = task.injected().addTo(invocations.apply(measured), trial);
        if (trial.settings().paired() && hasTwin() && pairs(measured)) {
            Binding c = new CBinding();
            pairing = new Pairing(
                    side(measured, invocation),
                    side(c, invocations.apply(c)),
                    task.pairedWith().stream()
                            .map(this::runnable)
                            .filter(this::pairs)
                            .map(other -> side(other, invocations.apply(other)))
                            .toList(),
                    trial,
                    isTooShortToPair(trial.ops()));
        }
        failed = false;
    }

    private Pairing.Side side(Binding binding, Invocation through) {
        Runnable fixed = fixedWork();
        if (!binding.loopsInC()) {
            return new Pairing.Side(binding.name(), through, fixed);
        }
        IntConsumer entry = new CBinding().emptyCalls();
        return new Pairing.Side(binding.name(), through, () -> {
            fixed.run();
            entry.accept(0);
        });
    }

    @Setup(Level.Invocation)
    public final void before() {
        run(invocation.before());
    }

    /** The timed region. */
    public final void invoke() {
        try {
            invocation.timed().run();
        } catch (RuntimeException e) {
            throw failure(e);
        } catch (Error e) {
            failed = true;
            throw e;
        }
    }

    @TearDown(Level.Invocation)
    public final void after() {
        run(invocation.after());
    }

    /** With {@link ForkProfiler}, closing is left to it, since it pairs once more after the last iteration. */
    @TearDown(Level.Trial)
    public final void end() {
        ended = true;
        if (!ForkContext.INSTANCE.isProfiled()) {
            ForkContext.INSTANCE.finishIfEnded();
        }
    }

    /** Runs an untimed step, whose failure fails the row. */
    protected final void run(Runnable step) {
        try {
            step.run();
        } catch (RuntimeException e) {
            throw failure(e);
        } catch (Error e) {
            failed = true;
            throw e;
        }
    }

    private RuntimeException failure(RuntimeException seen) {
        failed = true;
        return trial.explain(seen);
    }

    final boolean hasFailed() {
        return failed;
    }

    final boolean hasEnded() {
        return ended;
    }

    final Trial trial() {
        return trial;
    }

    /** Has the timed loops compiled, if this is the state's own thread. */
    final void settleHere() {
        Pairing phase = pairing;
        if (Thread.currentThread().equals(thread)) {
            run(
                    phase == null
                            ? () -> Settling.settle(List.of(new Settling(invocation, trial.ops(), Invocation.NOTHING)))
                            : phase::settle);
        }
    }

    /** Pairs, if this is the state's own thread. Counting comes after the last phase, where it can disturb nothing. */
    final void pairHere(long nanos, Metrics metrics) {
        Pairing phase = pairing;
        if (phase != null && Thread.currentThread().equals(thread)) {
            run(() -> phase.measure(nanos, metrics));
            if (ended) {
                trial.noteClockProbe(Twins.clockProbe());
                if (trial.settings().task().counting() != ForkTask.Counting.NONE && !waits(trial)) {
                    run(() -> InstructionCount.obstacle(trial.settings())
                            .or(() -> phase.count(metrics))
                            .ifPresent(reason -> trial.note("uncounted", reason)));
                }
            }
        }
    }

    /** Leaves one report for all the threads of a trial. */
    static void leaveReport(List<Workload> threads) {
        List<ForkReport> reports = threads.stream()
                .map(Workload::trial)
                .sorted(Comparator.comparingInt(each -> each.role().thread()))
                .map(Trial::report)
                .toList();
        threads.getFirst().trial.settings().leave(ForkReport.ofThreads(reports));
    }

    final void close() {
        trial.close();
    }
}
