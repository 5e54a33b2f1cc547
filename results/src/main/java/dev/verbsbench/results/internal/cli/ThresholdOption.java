package dev.verbsbench.results.internal.cli;

import dev.verbsbench.results.BadInputException;
import dev.verbsbench.results.internal.compare.Thresholds;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import picocli.CommandLine.Option;

/** The --threshold option, overall and per benchmark. */
final class ThresholdOption {
    private static final Pattern VALUE = Pattern.compile("(?:(.+)=)?(\\d{1,6}(?:\\.\\d{1,9})?|\\.\\d{1,9}) ?%");

    @Option(
            names = "--threshold",
            paramLabel = "[REGEX=]N%",
            order = 10,
            description = {
                "The smallest change that matters (default: 5%%, and 2%% for instructions). With a REGEX, only for the rows in whose 'name key=value;...' it is found. Repeatable; the last match holds."
            })
    private List<String> values = new ArrayList<>();

    Thresholds thresholds() {
        Thresholds thresholds = Thresholds.DEFAULT;
        for (String value : values) {
            Matcher parts = VALUE.matcher(value);
            if (!parts.matches()) {
                // A bare 0.5 could be half a percent or a half.
                throw new BadInputException(
                        "--threshold " + value + ": write a percentage with its sign, such as 5% or 'Poll.*=2.5%'");
            }
            double fraction = Double.parseDouble(parts.group(2)) / 100;
            thresholds = parts.group(1) == null
                    ? thresholds.withOverall(fraction)
                    : thresholds.withRule(pattern(parts.group(1)), fraction);
        }
        return thresholds;
    }

    private static Pattern pattern(String regex) {
        try {
            return Pattern.compile(regex);
        } catch (PatternSyntaxException e) {
            throw new BadInputException(
                    "--threshold: '" + regex + "' is not a regular expression: " + e.getDescription(), e);
        }
    }
}
