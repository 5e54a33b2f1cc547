package dev.verbsbench.bench.fork;

import dev.verbsbench.bench.binding.Binding;
import dev.verbsbench.bench.binding.LoopKind;
import dev.verbsbench.bench.binding.Regions;
import dev.verbsbench.bench.binding.Verb;
import dev.verbsbench.fixtures.Adapter;
import dev.verbsbench.fixtures.DeviceChoice;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * What one row needs. A benchmark's state answers from its {@code @Param} fields, without being set up, because JMH
 * cannot skip a benchmark once it has started.
 */
public interface Requirements {
    /** The loops that the binding must have. */
    LoopKind loops();

    /** Those of the loops' verbs that it calls. A user's binding may lack the others. */
    default List<Verb> verbs() {
        return loops().verbs();
    }

    /** Why no device could run these parameters, if none could. */
    default Optional<String> conflict() {
        return Optional.empty();
    }

    /** Whether the timed region is the host's work alone. No other runs on the simulated device, whose model would be timed. */
    default boolean timesHostOnly() {
        return false;
    }

    /** Why a binding that writes the rings itself cannot run these parameters, if it cannot. */
    default Optional<String> whyNotDirect() {
        return Optional.of("the direct data path has RC queue pairs only");
    }

    /** Why this must not run through that binding on that device, whatever the size of an invocation. */
    default Optional<String> mismatch(Binding binding, Supplier<Adapter> adapter) {
        if (!timesHostOnly() && adapter.get().isSimulated()) {
            return Optional.of("on " + DeviceChoice.SIMULATED + " its time would be the model's, and not the driver's");
        }
        return binding.isDirect() ? whyNotDirect().or(() -> Probe.cannotGoDirect(adapter.get())) : Optional.empty();
    }

    /** The operations per invocation to try first. They are halved for as long as {@link #unmet} gives a reason. */
    int preferredOps(Probe probe);

    /** The most operations, up to {@code wanted}, that make a valid invocation, or else the fewest that do. */
    default int validOps(int wanted) {
        return wanted;
    }

    /** Why the device or the peer cannot give each of that many threads such an invocation, if they cannot. */
    Optional<String> unmet(Probe probe, int ops, int threads);

    /** The least memory that one thread registers at one end. */
    default long lockedBytes() {
        return bufferPair(1);
    }

    /** The memory of a buffer for each direction. */
    static long bufferPair(long size) {
        return 2 * Regions.stride(Math.max(size, 1));
    }
}
