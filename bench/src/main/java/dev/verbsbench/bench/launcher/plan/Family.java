package dev.verbsbench.bench.launcher.plan;

import dev.verbsbench.bench.binding.Regions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Benchmarks that are planned alike: which values they take, which rows a suite has of them, and what they ask of a device. */
interface Family {
    /** Every benchmark class belongs to one of these. */
    static Family of(String className) {
        return Stream.of(new Primitives(), new TrafficFamily(), new RawEthFamily(), new MirrorFamily(), new CmFamily())
                .filter(family -> family.classes().contains(className))
                .findFirst()
                .orElseThrow(() -> new IllegalStateException(className + " belongs to no family"));
    }

    Set<String> classes();

    /** What each parameter but {@code binding} may be. */
    Map<String, Allowed> parameters();

    /** Whether the benchmark can disturb a network, and so runs only when a pattern spells out this word. */
    default Optional<String> onlyWhenNamed(String className) {
        return Optional.empty();
    }

    /** Whether the quick suite has this class and method when no pattern selects it. */
    default boolean isQuick(String benchmark) {
        return false;
    }

    /** A suite's values of a parameter, given those of its annotation. */
    default List<String> values(Suite suite, String className, String parameter, List<String> annotated) {
        return annotated;
    }

    /** Further rows of a suite that the user has named, each given as the parameters that differ from the first values. */
    default List<Map<String, String>> variations(Suite suite, String benchmark) {
        return List.of();
    }

    default boolean needsPeer(PlannedRow row) {
        return true;
    }

    /** Whether a sample is one operation, and not the mean of an invocation. */
    default boolean samplesOperations(PlannedRow row) {
        return false;
    }

    /** The least that one thread of a row registers at one end: as a rule, a buffer for each direction. */
    default long lockedBytes(PlannedRow row) {
        return 2 * Regions.stride(Math.max(row.number("size", 0), 1));
    }

    Fit fit(PlannedRow row, Probe probe);
}
