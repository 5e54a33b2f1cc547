package dev.verbsbench.bench.verbs;

import dev.verbsbench.bench.binding.RuleLoops;
import dev.verbsbench.bench.fork.Invocation;
import dev.verbsbench.bench.verbs.raweth.Rules;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/**
 * {@code ibv_create_flow} and {@code ibv_destroy_flow}, per rule. Nothing is sent.
 *
 * <p>Timed: the one call in the name. Not timed: the opposite call, and encoding the rule. An invocation goes from no
 * rules to 32 or back, so what a driver spends on a table for the first and last is spread over those; a table with
 * thousands of rules may cost more.
 */
@OperationsPerInvocation(Rules.USUAL_COUNT)
public class RawEthRule extends VerbsBenchmark {
    /** A queue pair without rules. */
    @State(Scope.Thread)
    public static class Absent extends Rules {
        @Override
        protected Invocation invocation(RuleLoops loops) {
            return new Invocation(Invocation.NOTHING, loops::create, loops::destroy);
        }
    }

    /** A queue pair whose rules have just been created. */
    @State(Scope.Thread)
    public static class Present extends Rules {
        @Override
        protected Invocation invocation(RuleLoops loops) {
            return new Invocation(loops::create, loops::destroy, Invocation.NOTHING);
        }
    }

    @Benchmark
    public void create(Absent rules) {
        rules.invoke();
    }

    @Benchmark
    public void destroy(Present rules) {
        rules.invoke();
    }
}
