package dev.verbsbench.bench.fork;

import dev.verbsbench.bench.binding.LoopKind;
import dev.verbsbench.bench.binding.Regions;
import dev.verbsbench.bench.binding.Verb;
import java.util.List;
import java.util.Optional;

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
