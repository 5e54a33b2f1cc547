package dev.verbsbench.results;

import dev.verbsbench.results.internal.compare.Comparison;
import dev.verbsbench.results.internal.compare.Policy;
import dev.verbsbench.results.internal.compare.Sides;
import dev.verbsbench.results.internal.compare.Thresholds;
import dev.verbsbench.results.internal.model.Run;
import dev.verbsbench.results.internal.read.Inputs;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The {@code compare} command as a library, for any project's JMH results. A gate is immutable.
 *
 * {@snippet :
 * GateResult result = Gate.standard().withThreshold(0.03).compare(Path.of("old.json"), Path.of("new.json"));
 * if (!result.passed()) {
 *     throw new AssertionError(result.table());
 * }
 * }
 */
public final class Gate {
    private final Thresholds thresholds;
    private final List<String> metrics;
    private final boolean strict;
    private final boolean allowMissing;
    private final Sides sides;

    private Gate(Thresholds thresholds, List<String> metrics, boolean strict, boolean allowMissing, Sides sides) {
        this.thresholds = thresholds;
        this.metrics = metrics;
        this.strict = strict;
        this.allowMissing = allowMissing;
        this.sides = sides;
    }

    /**
     * Judges the primary scores, with a threshold of 5%. A row that verbsbench timed beside C is judged on its instructions,
     * with a threshold of 2%, on its paired time and on its allocation.
     */
    public static Gate standard() {
        return new Gate(Thresholds.DEFAULT, Policy.DEFAULT.gateOn(), false, false, Sides.ALL);
    }

    /** Sets the smallest change that matters, in times and in instructions, as a fraction: 0.05 is 5%. */
    public Gate withThreshold(double fraction) {
        return new Gate(thresholds.withOverall(fraction), metrics, strict, allowMissing, sides);
    }

    /** Sets it for the rows in whose {@code name key=value;...} the pattern is found. The last match holds. */
    public Gate withThreshold(Pattern rows, double fraction) {
        return new Gate(thresholds.withRule(rows, fraction), metrics, strict, allowMissing, sides);
    }

    /** Judges these metrics instead: {@code primary}, or secondary ones such as {@code gc.alloc.rate.norm}. */
    public Gate withMetrics(String... names) {
        return new Gate(thresholds, List.of(names), strict, allowMissing, sides);
    }

    /**
     * Judges one value of the parameter {@code binding} against another. Both inputs may then be the same run. Instructions
     * count only if the two are the same, or both are users' jars.
     */
    public Gate withBindings(String base, String next) {
        return with(
                new Sides.Side(sides.base().jdk(), Sides.requireName("withBindings", base)),
                new Sides.Side(sides.next().jdk(), Sides.requireName("withBindings", next)));
    }

    /** Takes only the rows of one JDK from each side, by its label. */
    public Gate withJdks(String base, String next) {
        return with(
                new Sides.Side(Sides.requireName("withJdks", base), sides.base().binding()),
                new Sides.Side(Sides.requireName("withJdks", next), sides.next().binding()));
    }

    private Gate with(Sides.Side base, Sides.Side next) {
        return new Gate(thresholds, metrics, strict, allowMissing, new Sides(base, next));
    }

    /** Passes only if every row is shown to be no worse than its threshold. */
    public Gate strict() {
        return new Gate(thresholds, metrics, true, allowMissing, sides);
    }

    /** Passes without the base's rows that were removed on purpose. */
    public Gate allowMissing() {
        return new Gate(thresholds, metrics, strict, true, sides);
    }

    /**
     * Compares two inputs, each a run folder or a result file in any of JMH's formats.
     *
     * @throws BadInputException if an input cannot be read, lacks a binding or JDK that was named, or a threshold's pattern matches no row
     */
    public GateResult compare(Path base, Path next) {
        Run before = Inputs.read(base);
        Run after = Inputs.read(next);
        sides.requireIn(before, after);
        thresholds.requireUsed(Stream.concat(before.keys(), after.keys()).toList());
        return new GateResult(Comparison.of(
                before, after, new Policy(thresholds, metrics, false, strict, allowMissing, false, false), sides));
    }
}
