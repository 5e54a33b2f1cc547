package dev.verbsbench.bench.launcher.run;

import dev.verbsbench.bench.command.Usage;
import dev.verbsbench.bench.launcher.plan.JmhArguments;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.runner.options.TimeValue;
import picocli.CommandLine.Option;

/** How precise each row is to be, and how long a run may take to get there. */
final class PrecisionOptions {
    private static final double DEFAULT_PRECISION = 0.02;

    @Option(
            names = "--precision",
            paramLabel = "PERCENT",
            description = "Add forks to a row until its 95%% interval is this narrow on each side (default: 2%%). "
                    + "-f N fixes the number instead.")
    private @Nullable String precision;

    @Option(
            names = "--time-budget",
            paramLabel = "TIME",
            description = "Add no forks once the run has taken this long, such as 90s or 10min "
                    + "(default: 45s for each benchmark, and at most 285s).")
    private @Nullable String budget;

    void check(JmhArguments jmh) {
        Usage.require(
                !jmh.getForkCount().hasValue() || (precision == null && budget == null),
                "-f fixes the number of forks, so --precision and --time-budget cannot apply; give one or the other");
        Usage.require(
                precision == null || (precision.matches("\\d{0,2}\\.?\\d+ ?%") && precision() > 0),
                "--precision takes a percentage above 0, such as 2% or 0.5%, not '" + precision + "'");
        Usage.require(
                budget == null || budget.matches("\\d{1,6} ?(s|min|hr)"),
                "--time-budget takes a whole number and one of s, min and hr, such as 90s, not '" + budget + "'");
    }

    /** The half-width, as a fraction. */
    double precision() {
        return precision == null ? DEFAULT_PRECISION : Double.parseDouble(precision.replace("%", "")) / 100;
    }

    Optional<Duration> budget() {
        return Optional.ofNullable(budget)
                .map(text -> Duration.ofSeconds(TimeValue.fromString(text).convertTo(TimeUnit.SECONDS)));
    }
}
