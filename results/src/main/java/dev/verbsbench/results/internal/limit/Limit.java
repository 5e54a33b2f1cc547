package dev.verbsbench.results.internal.limit;

import dev.verbsbench.results.internal.model.Metric;
import dev.verbsbench.results.internal.model.RoundTrip;
import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.model.Units;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * One bound on one quantity.
 *
 * @param option the option and its value as the user wrote them
 * @param rows narrows it to the rows in which this is found
 * @param bound in {@code unit}
 * @param scale how many bits a second, messages a second or nanoseconds one {@code unit} is
 */
public record Limit(String option, Optional<Pattern> rows, Quantity quantity, double bound, String unit, double scale) {
    /** Keeps a value that equals its bound from missing it by the rounding of a conversion. */
    private static final double SLACK = 1e-12;

    /** What a limit bounds. */
    public sealed interface Quantity {
        /** In bits a second, messages a second or nanoseconds. Empty if the row is of another kind, and NaN if it lacks the figure. */
        Optional<Double> of(Row row);

        /** The rows that have it, for a message. */
        String source();

        default String whyMissing() {
            return "the row has no score";
        }
    }

    /** The mean bandwidth. */
    public record Bandwidth() implements Quantity {
        @Override
        public Optional<Double> of(Row row) {
            return row.bandwidth().map(metric -> metric.mean() * Units.GBIT);
        }

        @Override
        public String source() {
            return "a benchmark with the metric bandwidth, or a perftest bandwidth table";
        }
    }

    /** The mean message rate. */
    public record MessageRate() implements Quantity {
        @Override
        public Optional<Double> of(Row row) {
            return row.rate().map(Metric::mean);
        }

        @Override
        public String source() {
            return new Bandwidth().source();
        }
    }

    /** A percentile of single operations, or their mean if {@code percent} is NaN. */
    public record Latency(double percent) implements Quantity {
        @Override
        public Optional<Double> of(Row row) {
            Metric metric = row.primary();
            return RoundTrip.of(row.key())
                    .map(_ -> (Double.isNaN(percent) ? metric.mean() : metric.percentile(percent))
                            * Units.factor(metric.unit(), "ns/op"));
        }

        @Override
        public String source() {
            return "a ...Latency benchmark that times single operations in sample mode, or a perftest latency table";
        }

        @Override
        public String whyMissing() {
            if (Double.isNaN(percent)) {
                return "the row has no mean";
            }
            BigDecimal hundred = BigDecimal.valueOf(100);
            return "this percentile needs "
                    + hundred.divide(hundred.subtract(BigDecimal.valueOf(percent)), 0, RoundingMode.CEILING)
                    + " samples; the row has fewer, or its input does not give it";
        }
    }

    boolean covers(Row row) {
        return rows.map(pattern -> row.key().matches(pattern)).orElse(true);
    }

    /** Takes a value in {@code unit}. */
    boolean admits(double value) {
        return quantity instanceof Latency ? value <= bound * (1 + SLACK) : value >= bound * (1 - SLACK);
    }
}
