package dev.verbsbench.bench.binding;

import dev.verbsbench.bench.peer.QueueAccess;
import dev.verbsbench.bench.peer.traffic.TrafficEnd;
import dev.verbsbench.bench.peer.traffic.TrafficLoops;
import java.util.Set;
import java.util.function.IntConsumer;

/**
 * A way to call the verbs. To add one, implement this in a public class and name the class in
 * {@code META-INF/services/dev.verbsbench.bench.binding.Binding}.
 *
 * <p>Every JVM constructs every binding to learn its name. So load libraries only in the methods that return loops.
 * Each binding gets its own copy of its class and of the package {@code loops}.
 */
public interface Binding {
    /** The value of the {@code binding} parameter. */
    String name();

    /** The loops that it has. It overrides the method of each. */
    Set<LoopKind> loopKinds();

    /** Whether its loops have this verb. Only a user's binding lacks some. */
    default boolean implementsVerb(Verb verb) {
        return true;
    }

    /** Whether the suites run it on these loops. If not, it runs only where {@code -p binding=} names it. */
    default boolean inSuites(LoopKind kind) {
        return kind.isOpenTo(name());
    }

    /** Whether the quick suite has it too. */
    default boolean inQuickSuite() {
        return true;
    }

    /** Whether it needs {@link Twins}, the bundled C library. */
    default boolean needsBundledLibrary() {
        return false;
    }

    /** Whether its loops are in C. Pairing then subtracts the one call that enters them. */
    default boolean loopsInC() {
        return false;
    }

    /** Whether it writes an mlx5 device's rings itself. It then has queues of its own, and a {@link #queueAccess} for them. */
    default boolean isDirect() {
        return false;
    }

    /** For one connection. */
    default QueueAccess queueAccess() {
        return QueueAccess.VERBS;
    }

    /** Whether its calls may block. A critical call may not, since it holds up every safepoint. */
    default boolean mayBlock() {
        return true;
    }

    /**
     * The feature version of the oldest JDK that it runs on; its rows are skipped on older ones. Answer 17 only if its
     * timed calls do not use {@code java.lang.foreign}, which is final since 22.
     */
    default int oldestJdk() {
        return 22;
    }

    default QueueLoops queueLoops(Queues queues) {
        throw Bindings.missing(this, LoopKind.QUEUES);
    }

    default RegionLoops regionLoops(Regions regions) {
        throw Bindings.missing(this, LoopKind.REGIONS);
    }

    /** A loop of as many empty native calls as it is told. */
    default IntConsumer emptyCalls() {
        throw Bindings.missing(this, LoopKind.EMPTY_CALLS);
    }

    default TrafficLoops trafficLoops(TrafficEnd end) {
        throw Bindings.missing(this, LoopKind.TRAFFIC);
    }

    default RuleLoops ruleLoops(FlowRules rules) {
        throw Bindings.missing(this, LoopKind.RULES);
    }
}
