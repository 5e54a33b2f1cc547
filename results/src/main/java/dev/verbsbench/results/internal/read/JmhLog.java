package dev.verbsbench.results.internal.read;

import dev.verbsbench.results.internal.model.Fork;
import dev.verbsbench.results.internal.model.Metric;
import dev.verbsbench.results.internal.model.Mode;
import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.model.RowKey;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.math3.stat.StatUtils;

/**
 * Reads JMH's console output: the scores from each run's closing table, and names, JDK and forks from the lines above it.
 * An instance is the section of the log about one benchmark: its header, and the iterations of each fork.
 */
final class JmhLog {
    static final String HEADING = "# (?:JMH version: |VM version: |Benchmark(?: mode)?: |Fork: |Run complete)";

    private static final Pattern ITERATION = Pattern.compile("Iteration +\\d+:");
    private static final String SCORE =
            "(" + ScoreLine.SCORE + ")(?: " + ScoreLine.PLUS_MINUS + "\\(99\\.9%\\) \\S{1,60})? ";
    private static final Pattern PRIMARY = Pattern.compile("(?<![\\d.,])" + SCORE + "(ops/\\w{1,3}|\\w{1,3}/op)$");
    private static final Pattern SECONDARY = Pattern.compile("(\\S+):\\s++" + SCORE + "(\\S++)");
    private static final Pattern PARAM_BOUNDARY = Pattern.compile(", (?=[\\p{L}\\d_$]++ = )");
    private static final Map<String, String> MODES =
            Map.of("Throughput", "thrpt", "Average", "avgt", "Sampling", "sample", "Single", "ss");

    /** JMH prints three decimals. */
    private static final double RESOLUTION = 0.001;

    private static final double SMALLEST_PRECISE_SCORE = 0.1;

    private final Location location;
    private final String vm;
    private final Map<String, String> settings;
    private final int plannedIterations;
    private final Map<String, Map<Integer, List<Double>>> scores = new HashMap<>();
    private RowKey key;
    private int fork;
    private int plannedForks;
    private boolean measuring = true;
    private boolean awaitingScore;
    private boolean failed;

    /** Takes the lines from "# JMH version: 1.37" to "# Benchmark: name", each split at its colon. */
    private JmhLog(Map<String, String> header, Location location) {
        String[] version = header.getOrDefault("VM version", "").split(", ", 2);
        String title = header.getOrDefault("Benchmark mode", "").split("[ ,]", 2)[0];
        Mode mode = RowBuilder.mode(MODES.getOrDefault(title, title), location);
        String jdk = version[0].startsWith("JDK ") ? version[0].substring("JDK ".length()) : "";
        int threads = count(header.getOrDefault("Threads", ""));
        String options = header.get("VM options");
        this.key = new RowKey(header.getOrDefault("Benchmark", ""), mode, threads, Map.of(), jdk);
        this.vm = version.length == 1 ? "" : version[1].replace(", ", " ");
        this.settings = options == null ? Map.of() : Map.of(Row.JVM_OPTIONS, options.replace("<none>", ""));
        this.plannedIterations = count(header.getOrDefault("Measurement", ""));
        this.location = location;
    }

    static List<Row> read(TextLines lines) {
        List<Row> rows = new ArrayList<>();
        List<JmhLog> sections = new ArrayList<>();
        Map<String, String> header = new HashMap<>();
        JmhTable table = new JmhTable("");
        for (TextLine line : lines.unread()) {
            String[] setting = line.text().split(": ", 2);
            if (setting.length == 2 && setting[0].startsWith("# ")) {
                header.put(setting[0].substring(2), setting[1]);
            }
            JmhTable next = new JmhTable(line.text());
            boolean opens = line.text().startsWith("# Benchmark: ") && header.containsKey("Benchmark mode");
            if (next.hasHeader() || (opens && table.hasHeader())) {
                // What ran belongs to the first table below it.
                rows.addAll(join(table.hasHeader() ? sections : new ArrayList<>(), table, lines));
                table = next;
            }
            if (opens) {
                lines.take(line.location(), () -> sections.add(new JmhLog(header, line.location())));
            } else if (!table.hasHeader() && !sections.isEmpty()) {
                sections.getLast().accept(line.text());
            }
            table.accept(line, lines);
        }
        rows.addAll(join(sections, table, lines));
        return rows;
    }

    /** Uses up the sections. Of two with one name the later has the row, because the earlier one's run has no table. */
    private static List<Row> join(List<JmhLog> sections, JmhTable table, TextLines lines) {
        Map<RowKey, List<JmhLog>> finished = sections.reversed().stream()
                .filter(JmhLog::finished)
                .collect(Collectors.groupingBy(section -> asInTable(section.key)));
        Set<JmhLog> unlisted = new HashSet<>(sections);
        List<Row> rows = ScoreLine.rows(table.rows, lines, group -> {
            RowKey key = group.primary().key();
            for (JmhLog section : finished.getOrDefault(asInTable(key), List.of())) {
                if (key.abridges(section.key) && unlisted.remove(section)) {
                    return group.toRow(section.key, section.vm, section.failed, section::forks)
                            .withSettings(section.settings);
                }
            }
            return group.toRow();
        });
        for (JmhLog section : sections) {
            if (section.failed || unlisted.contains(section)) {
                String cause = section.failed ? " failed" : " has no row: its run did not finish, or the log is cut";
                lines.report(section.location, section.key.describe() + cause);
            }
        }
        sections.clear();
        return rows;
    }

    /** The table shows a parameter whose value is "N/A" like one that is absent. */
    private static RowKey asInTable(RowKey key) {
        Map<String, String> params = new HashMap<>(key.params());
        params.values().removeIf("N/A"::equals);
        return new RowKey(key.shortName(), key.mode(), 0, params, "");
    }

    /** The number that the text starts with, or 0. */
    private static int count(String text) {
        return Integer.parseInt("0" + text.replaceFirst("(?s)(\\d{0,9}).*", "$1"));
    }

    /** Whether JMH was done with it, so that a table can have its row. */
    private boolean finished() {
        Collection<List<Double>> forks = scores.getOrDefault("", Map.of()).values();
        long whole = forks.stream()
                .filter(iterations -> iterations.size() >= plannedIterations)
                .count();
        return !forks.isEmpty() && (failed || whole >= plannedForks);
    }

    private void accept(String line) {
        if (line.startsWith("# Parameters: (") && line.endsWith(")")) {
            Map<String, String> params = new HashMap<>();
            PARAM_BOUNDARY
                    .splitAsStream(line.substring(line.indexOf('(') + 1, line.length() - 1))
                    .map(param -> param.split(" = ", 2))
                    .filter(param -> param.length == 2 && !param[1].isBlank())
                    .forEach(param -> params.put(param[0], param[1].strip()));
            key = key.withParams(params);
        } else if (line.startsWith("# Fork:") || line.startsWith("# Warmup Fork:")) {
            measuring = line.startsWith("# Fork:");
            plannedForks = measuring ? count(line.substring(line.lastIndexOf(' ') + 1)) : plannedForks;
            awaitingScore = false;
            fork++;
        } else if (line.endsWith("<failure>")
                || line.startsWith("<forked VM failed")
                || line.startsWith("<failed to invoke the VM")) {
            failed = true;
            awaitingScore = false;
        } else if (measuring) {
            acceptScore(line);
        }
    }

    private void acceptScore(String line) {
        // A benchmark's own output can come between "Iteration 1:" and the score.
        awaitingScore |= ITERATION.matcher(line).lookingAt();
        Matcher primary = PRIMARY.matcher(line);
        Matcher secondary = SECONDARY.matcher(line);
        if (awaitingScore && primary.find()) {
            add("", primary.group(1), primary.group(2));
            awaitingScore = false;
        } else if (scores.containsKey("") && secondary.matches()) {
            add(secondary.group(1), secondary.group(2), secondary.group(3));
        }
    }

    private void add(String label, String score, String unit) {
        scores.computeIfAbsent(label, _ -> new TreeMap<>())
                .computeIfAbsent(fork, _ -> new ArrayList<>())
                .add(ScoreLine.parse(score, label, unit));
    }

    /** None unless the iterations give back the table's score, and have digits enough to show a spread. */
    private List<Fork> forks(ScoreLine printed) {
        Map<Integer, List<Double>> byFork = new TreeMap<>(scores.getOrDefault(printed.label(), Map.of()));
        if (Metric.isPairedTime(printed.label())) {
            scores.getOrDefault("", Map.of()).keySet().forEach(number -> byFork.putIfAbsent(number, List.of()));
        }
        List<Fork> forks = byFork.values().stream()
                .map(iterations -> Fork.of(
                        iterations.stream().mapToDouble(Double::doubleValue).toArray()))
                .toList();
        // JMH's score of a metric that only some forks have is not their mean.
        if (printed.label().startsWith(Metric.PAIRED_WITH) || Metric.isInstructionCount(printed.label())) {
            return forks;
        }
        double[] all = forks.stream()
                .flatMapToDouble(each -> Arrays.stream(each.iterations()))
                .toArray();
        // The log lacks the sample counts by which sample mode weighs its iterations.
        double tolerance = RESOLUTION + (key.mode() == Mode.SAMPLE_TIME ? 0.01 : 1e-9) * printed.score();
        boolean agrees = Math.abs(StatUtils.mean(all) - printed.score()) <= tolerance
                || (!printed.label().isEmpty() && Math.abs(StatUtils.sum(all) - printed.score()) <= tolerance);
        boolean precise =
                printed.score() >= SMALLEST_PRECISE_SCORE || printed.unit().equals("B/op");
        return agrees && precise ? forks : List.of();
    }
}
