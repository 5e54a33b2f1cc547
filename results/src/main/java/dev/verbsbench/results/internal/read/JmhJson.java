package dev.verbsbench.results.internal.read;

import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import dev.verbsbench.results.internal.model.Fork;
import dev.verbsbench.results.internal.model.Histogram;
import dev.verbsbench.results.internal.model.Metric;
import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.model.RowKey;
import dev.verbsbench.results.internal.model.Units;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads what JMH writes with {@code -rf json}. */
final class JmhJson {
    private static final long MAX_BUCKET_COUNT = 1L << 40;
    private static final Set<String> NOT_FINITE = Set.of("nan", "+inf", "-inf", "inf", "infinity", "-infinity");

    /** Older JMH indents inside strings too; current versions never write a control character. */
    private static final Pattern STRAY_LINE_BREAK = Pattern.compile("\\r?\\n *+");

    private static final Map<String, String> SETTINGS = Map.of(
            "jmhVersion", "JMH version",
            "warmupIterations", "warm-up iterations",
            "warmupTime", "warm-up time",
            "measurementIterations", "iterations",
            "measurementTime", "iteration time",
            "measurementBatchSize", "batch size");

    private final Location location;

    private JmhJson(Location location) {
        this.location = location;
    }

    static List<Row> read(Reader text, Location file) throws IOException {
        return JsonInput.read(text, file, json -> {
            if (json.currentToken() != JsonToken.START_ARRAY) {
                throw json.location()
                        .refuse("this JSON is not JMH's, which is an array of results; for a run, name its folder");
            }
            List<Row> rows = new ArrayList<>();
            while (json.nextToken() != JsonToken.END_ARRAY) {
                ReadLimits.checkRows(rows.size(), json.location());
                rows.add(new JmhJson(json.location()).row(json.value()));
            }
            return rows;
        });
    }

    private Row row(JsonNode row) {
        RowKey key = new RowKey(
                text(row, "benchmark"),
                RowBuilder.mode(text(row, "mode"), location),
                count(row, "threads"),
                params(row),
                row.path("jdkVersion").asText(""));
        Metric primary = metric(Metric.PRIMARY, required(row, "primaryMetric"));
        RowBuilder builder = new RowBuilder(key, primary, location);
        for (Map.Entry<String, JsonNode> secondary : members(row, "secondaryMetrics")) {
            builder.addSecondary(metric(secondary.getKey(), secondary.getValue()));
        }
        int iterations = count(row, "measurementIterations");
        boolean cutShort = !primary.forks().isEmpty()
                && (primary.forks().size() < count(row, "forks")
                        || primary.forks().stream().anyMatch(fork -> fork.iterations().length < iterations));
        String vm = (row.path("vmName").asText("") + " " + row.path("vmVersion").asText("")).strip();
        return builder.build(vm, cutShort, 0).withSettings(settings(row));
    }

    private static Map<String, String> settings(JsonNode row) {
        Map<String, String> settings = new HashMap<>();
        SETTINGS.forEach((field, name) -> {
            if (row.hasNonNull(field)) {
                settings.put(name, row.get(field).asText());
            }
        });
        JsonNode options = row.path("jvmArgs");
        if (options.isArray()) {
            settings.put(
                    Row.JVM_OPTIONS, options.valueStream().map(JsonNode::asText).collect(Collectors.joining(" ")));
        }
        return settings;
    }

    private Map<String, String> params(JsonNode row) {
        Map<String, String> params = new HashMap<>();
        for (Map.Entry<String, JsonNode> param : members(row, "params")) {
            if (!param.getValue().isValueNode()) {
                throw location.refuse("the parameter " + Location.quote(param.getKey()) + " is not a text");
            }
            // JMH's CSV cannot tell an empty value from none, and a row must have one key in every format.
            String value = param.getValue().asText("");
            if (!value.isEmpty()) {
                params.put(param.getKey(), STRAY_LINE_BREAK.matcher(value).replaceAll(""));
            }
        }
        return params;
    }

    private Metric metric(String name, JsonNode metric) {
        double score = number(required(metric, "score"));
        boolean sampled = metric.hasNonNull("rawDataHistogram");
        List<Fork> forks = new ArrayList<>();
        for (JsonNode iterations : array(metric.path(sampled ? "rawDataHistogram" : "rawData"))) {
            Fork fork = sampled ? sampledFork(iterations) : fork(name, iterations);
            if (Double.isFinite(fork.mean()) || Metric.isPairedTime(name)) {
                forks.add(fork);
            }
        }
        return new Metric(name, Units.canonical(text(metric, "scoreUnit")), score, forks);
    }

    private Fork fork(String metric, JsonNode iterations) {
        double[] scores = new double[array(iterations).size()];
        Arrays.setAll(scores, i -> number(iterations.get(i)));
        // A fork need not count in every iteration.
        return Fork.of(
                Metric.isInstructionCount(metric)
                        ? Arrays.stream(scores).filter(Double::isFinite).toArray()
                        : scores);
    }

    private Fork sampledFork(JsonNode iterations) {
        List<Histogram> histograms = new ArrayList<>();
        for (JsonNode buckets : array(iterations)) {
            Map<Double, Long> counts = new HashMap<>();
            for (JsonNode bucket : array(buckets)) {
                long count = bucket.path(1).asLong(-1);
                if (bucket.size() != 2 || !bucket.isArray() || count < 0 || count > MAX_BUCKET_COUNT) {
                    throw location.refuse("rawDataHistogram holds " + Location.quote(bucket.toString())
                            + " in place of [value, count]");
                }
                if (count > 0) {
                    counts.merge(number(bucket.get(0)), count, Long::sum);
                }
            }
            histograms.add(Histogram.of(counts));
        }
        return Fork.sampled(histograms);
    }

    private double number(JsonNode node) {
        if (node.isNull()
                || (node.isTextual() && NOT_FINITE.contains(node.asText().toLowerCase(Locale.ROOT)))) {
            return Double.NaN;
        }
        double value = node.isNumber() || node.isTextual() ? node.asDouble(Double.NaN) : Double.NaN;
        if (Double.isNaN(value) || Math.abs(value) > ReadLimits.MAGNITUDE) {
            throw location.refuse(Location.quote(node.toString()) + " is not a number that JMH could have measured");
        }
        return value;
    }

    private int count(JsonNode row, String field) {
        JsonNode node = row.path(field);
        double value = row.hasNonNull(field) ? node.asDouble(-1) : 0;
        if (value < 0 || value != (int) value) {
            throw location.refuse("\"" + field + "\" is " + Location.quote(node.toString()) + ", not a count");
        }
        return (int) value;
    }

    private JsonNode array(JsonNode node) {
        if (!node.isArray() && !node.isMissingNode() && !node.isNull()) {
            throw location.refuse("the raw data holds " + Location.quote(node.toString()) + " in place of an array");
        }
        return node;
    }

    private Set<Map.Entry<String, JsonNode>> members(JsonNode row, String field) {
        if (row.hasNonNull(field) && !row.get(field).isObject()) {
            throw location.refuse("\"" + field + "\" is not an object");
        }
        return row.path(field).properties();
    }

    private String text(JsonNode parent, String field) {
        JsonNode node = required(parent, field);
        if (!node.isTextual()) {
            throw location.refuse("\"" + field + "\" is " + Location.quote(node.toString()) + ", not a text");
        }
        return node.asText().strip();
    }

    private JsonNode required(JsonNode parent, String field) {
        if (!parent.has(field)) {
            throw location.refuse("this entry has no \"" + field + "\", so it is not a JMH result");
        }
        return parent.get(field);
    }
}
