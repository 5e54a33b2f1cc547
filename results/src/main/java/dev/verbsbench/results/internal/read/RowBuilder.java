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
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Collects one row's metrics from any format, and gives them the same names and shape whichever it was. */
final class RowBuilder {
    /** The times of single operations, beside JMH's own samples of whole invocations. They are the row's latency. */
    static final String EVERY_OPERATION = "everyOperation";

    /** JMH's name for a percentile in sample mode, such as {@code p0.99}; older versions put the method first. */
    private static final Pattern PERCENTILE = Pattern.compile("(?:(.*?)[\\P{ASCII}?:]{1,4})?p(0[.,]\\d{2,6}|1[.,]00)");

    /** Before 1.37 a profiler's metric starts with a middle dot, which consoles garble in many ways. */
    private static final Pattern MIDDLE_DOT = Pattern.compile("^(?:\u00b7|[^\\p{ASCII}]{1,2}(?=[a-z]+\\.)|\\?)");

    private final RowKey key;
    private final Location location;
    private final Metric primary;
    private final Map<String, Metric> secondaries = new LinkedHashMap<>();
    private final Map<Double, Double> ofInvocations = new HashMap<>();
    private final Map<Double, Double> ofOperations = new HashMap<>();

    RowBuilder(RowKey key, Metric primary, Location location) {
        this.key = key;
        this.location = location;
        this.primary = primary;
        if (key.benchmark().isBlank()) {
            throw location.refuse("a row has no benchmark name");
        }
        if ((key.describe() + primary.unit()).indexOf('\ufffd') >= 0) {
            throw location.refuse("a name, parameter or unit is not valid UTF-8; save the file as UTF-8");
        }
        if (primary.score() < 0 || primary.forks().stream().anyMatch(fork -> fork.mean() < 0)) {
            throw location.refuse("the score of " + key.shortName() + " is negative, which JMH never measures");
        }
        if (primary.unit().isEmpty()) {
            throw location.refuse("the score of " + key.shortName() + " has no unit");
        }
    }

    static Mode mode(String text, Location location) {
        String cause = " is none of thrpt, avgt, sample and ss";
        return Mode.parse(text).orElseThrow(() -> location.refuse("the mode " + Location.quote(text) + cause));
    }

    void addSecondary(Metric metric) {
        Matcher percentile = PERCENTILE.matcher(metric.name());
        if (key.mode() == Mode.SAMPLE_TIME && percentile.matches()) {
            String owner = Objects.requireNonNullElse(percentile.group(1), "");
            BigDecimal percent = new BigDecimal(percentile.group(2).replace(',', '.')).movePointRight(2);
            if (owner.isEmpty()
                    || owner.equals(EVERY_OPERATION)
                    || key.benchmark().endsWith("." + owner)) {
                (owner.equals(EVERY_OPERATION) ? ofOperations : ofInvocations)
                        .put(percent.doubleValue(), metric.score());
                return;
            }
        }
        // Profilers such as jfr and stack give a file or a text, and no score.
        if (Double.isNaN(metric.score()) && metric.unit().equals("---")) {
            return;
        }
        // Some forks may lack a count, which JMH's score does not show.
        if (Metric.isInstructionCount(metric.name()) && metric.forks().isEmpty()) {
            return;
        }
        String label = MIDDLE_DOT.matcher(metric.name()).replaceFirst("");
        // A group's method or a counter may be called "primary" too.
        String name = label.equals(Metric.PRIMARY) ? ":" + label : label;
        if (secondaries.put(name, new Metric(name, metric.unit(), metric.score(), metric.forks())) != null) {
            throw location.refuse(key.shortName() + " has the metric " + Location.quote(name) + " twice");
        }
    }

    /** Takes the number of samples that the printed percentiles rest on, where there is no histogram to count. */
    Row build(String vm, boolean cutShort, long samples) {
        Metric operations = secondaries.remove(EVERY_OPERATION);
        Metric main = operations == null ? primary : operations;
        Map<Double, Double> percentiles = operations == null && ofOperations.isEmpty() ? ofInvocations : ofOperations;
        // JSON does not count the operations, but there are no fewer of them than of invocations.
        List<Metric> metrics = withPercentiles(
                main, percentiles, Math.max(samples, primary.histogram().count()));
        metrics.removeIf(metric -> secondaries.containsKey(metric.name()));
        metrics.addAll(secondaries.values());
        return new Row(key, "", vm, metrics, cutShort);
    }

    /** The metric as a row's primary one, and a further one for each percentile that so many samples reach. */
    static List<Metric> withPercentiles(Metric main, Map<Double, Double> printed, long count) {
        printed.keySet().removeIf(percent -> !Histogram.resolves(count, percent));
        List<Metric> metrics = new ArrayList<>();
        metrics.add(new Metric(Metric.PRIMARY, main.unit(), main.score(), main.forks(), printed));
        for (double percent : Metric.PERCENTS) {
            double score = metrics.getFirst().percentile(percent);
            if (!Double.isNaN(score)) {
                metrics.add(
                        new Metric(Metric.percentileName(percent), main.unit(), score, forkPercentiles(main, percent)));
            }
        }
        return metrics;
    }

    private static List<Fork> forkPercentiles(Metric metric, double percent) {
        List<Fork> forks = metric.forks().stream()
                .map(Fork::histogram)
                .filter(histogram -> Histogram.resolves(histogram.count(), percent))
                .map(histogram -> Fork.of(histogram.percentile(percent)))
                .toList();
        return forks.size() == metric.forks().size() ? forks : List.of();
    }
}
