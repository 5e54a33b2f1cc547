package dev.verbsbench.results;

import dev.verbsbench.results.internal.compare.Comparison;
import dev.verbsbench.results.internal.compare.Policy;
import dev.verbsbench.results.internal.compare.Thresholds;
import dev.verbsbench.results.internal.read.Inputs;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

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

    private Gate(Thresholds thresholds, List<String> metrics, boolean strict) {
        this.thresholds = thresholds;
        this.metrics = metrics;
        this.strict = strict;
    }

    /** Judges the primary scores, with a threshold of 5%. */
    public static Gate standard() {
        return new Gate(Thresholds.DEFAULT, Policy.DEFAULT.gateOn(), false);
    }

    /** Sets the smallest change that matters, as a fraction: 0.05 is 5%. */
    public Gate withThreshold(double fraction) {
        return new Gate(new Thresholds(fraction, thresholds.rules()), metrics, strict);
    }

    /** Sets it for the rows in whose {@code name key=value;...} the pattern is found. The last match holds. */
    public Gate withThreshold(Pattern rows, double fraction) {
        List<Thresholds.Rule> rules = new ArrayList<>(thresholds.rules());
        rules.add(new Thresholds.Rule(rows, fraction));
        return new Gate(new Thresholds(thresholds.overall(), rules), metrics, strict);
    }

    /** Judges these metrics instead: {@code primary}, or secondary ones such as {@code gc.alloc.rate.norm}. */
    public Gate withMetrics(String... names) {
        return new Gate(thresholds, List.of(names), strict);
    }

    /** Also fails on rows that could not be cleared. */
    public Gate strict() {
        return new Gate(thresholds, metrics, true);
    }

    /**
     * Compares two inputs, each a run folder or a result file in any of JMH's formats.
     *
     * @throws BadInputException if an input cannot be read
     */
    public GateResult compare(Path base, Path next) {
        return new GateResult(Comparison.of(
                Inputs.read(base), Inputs.read(next), new Policy(thresholds, metrics, false, strict, false, false)));
    }
}
