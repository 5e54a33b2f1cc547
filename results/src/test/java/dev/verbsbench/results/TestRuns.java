package dev.verbsbench.results;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.math3.stat.StatUtils;

/** Writes small JMH files and run folders for tests. */
public final class TestRuns {
    public static final double[] STEADY = {100.2, 98.7, 103.1, 99.5, 101.9};
    public static final double[] SLOWER = {112.4, 109.8, 118.0, 111.1};
    public static final double[] TIGHT = {100.1, 99.8, 100.3, 99.9, 100.0};
    public static final ObjectMapper JSON = new ObjectMapper();

    private TestRuns() {}

    public static double[] times(double factor, double[] forks) {
        return Arrays.stream(forks).map(value -> value * factor).toArray();
    }

    /** An average-time row in ns/op, with one iteration in each fork. */
    public static ObjectNode row(String method, double... forks) {
        return row(method, "avgt", "ns/op", forks);
    }

    public static ObjectNode row(String method, String mode, String unit, double... forks) {
        ObjectNode row = JSON.createObjectNode()
                .put("benchmark", "org.example.Bench." + method)
                .put("mode", mode)
                .put("threads", 1)
                .put("forks", forks.length)
                .put("jdkVersion", "25");
        row.set("primaryMetric", metric(unit, forks));
        return row;
    }

    public static ObjectNode param(ObjectNode row, String name, String value) {
        row.withObjectProperty("params").put(name, value);
        return row;
    }

    public static ObjectNode secondary(ObjectNode row, String name, String unit, double... forks) {
        row.withObjectProperty("secondaryMetrics").set(name, metric(unit, forks));
        return row;
    }

    /** A row whose forks took so many times as long as a C twin of the given cost. */
    public static ObjectNode paired(String method, String binding, double c, double... ratios) {
        ObjectNode row = param(row(method, times(c, ratios)), "binding", binding);
        secondary(row, "paired.ratio", "x", ratios);
        secondary(row, "paired.binding", "ns/op", times(c, ratios));
        secondary(row, "paired.c", "ns/op", Arrays.stream(ratios).map(_ -> c).toArray());
        secondary(
                row,
                "paired.overhead",
                "ns/op",
                Arrays.stream(ratios).map(ratio -> c * (ratio - 1)).toArray());
        return secondary(row, "paired.alloc", "B/op", new double[ratios.length]);
    }

    /** A row of pairing method 3, with each fork's time of C and its ratio. */
    public static ObjectNode sharing(String method, String binding, double[] twins, double... ratios) {
        double[] times = IntStream.range(0, twins.length)
                .mapToDouble(i -> twins[i] * ratios[i])
                .toArray();
        ObjectNode row = secondary(paired(method, binding, twins[0], ratios), "paired.method", "version", 3);
        secondary(row, "paired.binding", "ns/op", times);
        secondary(
                row,
                "paired.overhead",
                "ns/op",
                IntStream.range(0, twins.length)
                        .mapToDouble(i -> times[i] - twins[i])
                        .toArray());
        return secondary(row, "paired.c", "ns/op", twins);
    }

    public static Path file(Path file, ObjectNode... rows) {
        return text(file, JSON.valueToTree(rows).toPrettyString());
    }

    /** A complete run on the built-in device with one JDK, unless the edit says otherwise. */
    public static Path folder(Path dir, Consumer<ObjectNode> edit, ObjectNode... rows) {
        ObjectNode environment = JSON.createObjectNode()
                .put("formatVersion", 1)
                .put("status", "complete")
                .put("baselineJdk", "25");
        environment.putObject("device").put("name", "builtin").put("kind", "builtin");
        environment.putObject("client").put("host", "alpha");
        environment.putArray("jdks").addObject().put("label", "25").put("results", "results.json");
        edit.accept(environment);
        text(dir.resolve("environment.json"), environment.toPrettyString());
        file(dir.resolve("results.json"), rows);
        return dir;
    }

    public static Path folder(Path dir, ObjectNode... rows) {
        return folder(dir, _ -> {}, rows);
    }

    /** A run whose results.json holds JDK 25, the baseline, and whose other file holds JDK 26. */
    public static Path twoJdks(Path dir, List<ObjectNode> first, List<ObjectNode> second) {
        file(dir.resolve("results-26.json"), second.toArray(ObjectNode[]::new));
        return folder(
                dir,
                environment -> environment
                        .withArrayProperty("jdks")
                        .insertObject(0)
                        .put("label", "26")
                        .put("results", "results-26.json"),
                first.toArray(ObjectNode[]::new));
    }

    public static Path text(Path file, String text) {
        try {
            Files.createDirectories(file.getParent());
            return Files.writeString(file, text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** What JMH itself wrote. The files of one version are one run, in each format; that of 1.21 ran in a German locale. */
    public static String jmh(String name) {
        try (InputStream in = TestRuns.class.getResourceAsStream("jmh/" + name)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static List<Map<String, String>> csv(String text) {
        try (CSVParser parser =
                CSVParser.parse(text, CSVFormat.RFC4180.builder().setHeader().get())) {
            return parser.stream().map(CSVRecord::toMap).toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static double number(Map<String, String> row, String column) {
        return Double.parseDouble(row.get(column));
    }

    private static ObjectNode metric(String unit, double[] forks) {
        ObjectNode metric =
                JSON.createObjectNode().put("score", StatUtils.mean(forks)).put("scoreUnit", unit);
        ArrayNode raw = metric.putArray("rawData");
        Arrays.stream(forks).forEach(fork -> raw.addArray().add(fork));
        return metric;
    }
}
