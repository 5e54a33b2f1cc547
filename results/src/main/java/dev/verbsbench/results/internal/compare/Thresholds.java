package dev.verbsbench.results.internal.compare;

import dev.verbsbench.results.BadInputException;
import dev.verbsbench.results.internal.model.RowKey;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * How large a change must be to matter, as a fraction.
 *
 * @param instructions the same for counts of instructions, which have no noise to allow for
 * @param rules exceptions; the last one that matches a row holds
 */
public record Thresholds(double overall, double instructions, List<Rule> rules) {
    public static final Thresholds DEFAULT = new Thresholds(0.05, 0.02, List.of());

    /** A threshold for the rows in whose name, followed by a space and all parameters, the pattern is found. */
    public record Rule(Pattern pattern, double fraction) {
        public Rule {
            check(fraction);
        }
    }

    public Thresholds {
        check(overall);
        rules = List.copyOf(rules);
    }

    /** Sets the threshold of times and of instructions. */
    public Thresholds withOverall(double fraction) {
        return new Thresholds(fraction, fraction, rules);
    }

    public Thresholds withRule(Pattern rows, double fraction) {
        return new Thresholds(
                overall,
                instructions,
                Stream.concat(rules.stream(), Stream.of(new Rule(rows, fraction)))
                        .toList());
    }

    public double of(RowKey key) {
        return exception(key).orElse(overall);
    }

    double ofInstructions(RowKey key) {
        return exception(key).orElse(instructions);
    }

    private Optional<Double> exception(RowKey key) {
        return rules.reversed().stream()
                .filter(rule -> key.matches(rule.pattern()))
                .findFirst()
                .map(Rule::fraction);
    }

    /** Refuses a rule that matches none of these rows, as a mistyped one would. */
    public void requireUsed(List<RowKey> keys) {
        for (Rule rule : rules) {
            if (!keys.isEmpty() && keys.stream().noneMatch(key -> key.matches(rule.pattern()))) {
                throw new BadInputException("the threshold pattern '" + rule.pattern()
                        + "' matches no row; it is looked for in 'name key=value;...', such as '"
                        + keys.getFirst().searchText().strip() + "'");
            }
        }
    }

    private static void check(double fraction) {
        if (!Double.isFinite(fraction) || fraction < 0) {
            throw new BadInputException("a threshold must be 0 or more, not " + fraction);
        }
    }
}
