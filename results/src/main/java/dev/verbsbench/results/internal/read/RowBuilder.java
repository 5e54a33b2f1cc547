package dev.verbsbench.results.internal.read;

import dev.verbsbench.results.internal.model.Fork;
import dev.verbsbench.results.internal.model.Histogram;
import dev.verbsbench.results.internal.model.Metric;
import dev.verbsbench.results.internal.model.Mode;
import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.model.RowKey;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Collects one row's metrics from any format, and gives them the same names and shape whichever it was. */
final class RowBuilder {
    /** JMH's name for a percentile in sample mode, such as {@code p0.99}; older versions put the method first. */
    private static final Pattern PERCENTILE = Pattern.compile("(?:(.*?)[\\P{ASCII}?:]{1,4})?p(0[.,]\\d{2,6}|1[.,]00)");

    /** Before 1.37 a profiler's metric starts with a middle dot, which consoles garble in many ways. */
    private static final Pattern MIDDLE_DOT = Pattern.compile("^(?:\u00b7|[^\\p{ASCII}]{1,2}(?=[a-z]+\\.)|\\?)");

    private final RowKey key;
    private final Place place;
    private final Metric primary;
    private final Map<String, Metric> secondaries = new LinkedHashMap<>();
    private final Map<Double, Double> percentiles = new HashMap<>();

    RowBuilder(RowKey key, Metric primary, Place place) {
        this.key = key;
        this.place = place;
        this.primary = primary;
        if (key.benchmark().isBlank()) {
            throw place.refuse("a row has no benchmark name");
        }
        if (key.describe().indexOf('\ufffd') >= 0) {
            throw place.refuse("a name or parameter is not valid UTF-8; save the file as UTF-8");
        }
        if (primary.score() < 0 || primary.forks().stream().anyMatch(fork -> fork.mean() < 0)) {
            throw place.refuse("the score of " + key.shortName() + " is negative, which JMH never measures");
        }
        if (primary.unit().isEmpty()) {
            throw place.refuse("the score of " + key.shortName() + " has no unit");
        }
    }

    static Mode mode(String text, Place place) {
        return Mode.parse(text)
                .orElseThrow(
                        () -> place.refuse("the mode " + Place.quote(text) + " is none of thrpt, avgt, sample and ss"));
    }

    static String metricName(String label) {
        return MIDDLE_DOT.matcher(label).replaceFirst("");
    }

    void addSecondary(Metric metric) {
        Matcher percentile = PERCENTILE.matcher(metric.name());
        if (key.mode() == Mode.SAMPLE_TIME && percentile.matches() && isPrimaryLabel(percentile.group(1))) {
            percentiles.put(
                    new BigDecimal(percentile.group(2).replace(',', '.'))
                            .movePointRight(2)
                            .doubleValue(),
                    metric.score());
            return;
        }
        String label = metricName(metric.name());
        // A group's method or a counter may be called "primary" too.
        String name = label.equals(Metric.PRIMARY) ? ":" + label : label;
        if (secondaries.put(name, new Metric(name, metric.unit(), metric.score(), metric.forks())) != null) {
            throw place.refuse(key.shortName() + " has the metric " + Place.quote(name) + " twice");
        }
    }

    /** Takes the number of samples that the printed percentiles rest on, where there is no histogram to count. */
    Row build(String vm, boolean cutShort, long samples) {
        Histogram histogram = primary.histogram();
        long count = Math.max(samples, histogram.count());
        percentiles.keySet().removeIf(percent -> !Histogram.resolves(count, percent));
        List<Metric> metrics = new ArrayList<>();
        metrics.add(new Metric(Metric.PRIMARY, primary.unit(), primary.score(), primary.forks(), percentiles));
        for (double percent : Metric.PERCENTS) {
            String name = Metric.percentileName(percent);
            double score = histogram.count() > 0
                    ? histogram.percentile(percent)
                    : percentiles.getOrDefault(percent, Double.NaN);
            if (Histogram.resolves(count, percent) && !Double.isNaN(score) && !secondaries.containsKey(name)) {
                metrics.add(new Metric(name, primary.unit(), score, forkPercentiles(percent)));
            }
        }
        metrics.addAll(secondaries.values());
        return new Row(key, "", vm, metrics, cutShort);
    }

    private List<Fork> forkPercentiles(double percent) {
        List<Histogram> histograms =
                primary.forks().stream().map(Fork::histogram).toList();
        return histograms.stream().allMatch(histogram -> Histogram.resolves(histogram.count(), percent))
                ? histograms.stream()
                        .map(histogram -> Fork.of(histogram.percentile(percent)))
                        .toList()
                : List.of();
    }

    private boolean isPrimaryLabel(@Nullable String label) {
        return label == null || label.isEmpty() || key.benchmark().endsWith("." + label);
    }
}
