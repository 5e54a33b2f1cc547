package dev.verbsbench.results.internal.read;

import dev.verbsbench.results.internal.model.Fork;
import dev.verbsbench.results.internal.model.Mode;
import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.model.RowKey;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.math3.stat.StatUtils;

/** What a console log says about one benchmark: its header, and the iterations of each fork. */
final class LogSection {
    private static final Pattern ITERATION = Pattern.compile("Iteration +\\d+:");
    private static final String SCORE =
            "(" + ConsoleScore.PATTERN + ")(?: " + ConsoleScore.PLUS_MINUS + "\\(99\\.9%\\) \\S{1,60})? ";
    private static final Pattern PRIMARY = Pattern.compile("(?<![\\d.,])" + SCORE + "(ops/\\w{1,3}|\\w{1,3}/op)$");
    private static final Pattern SECONDARY = Pattern.compile("\\s++(\\S+):\\s++" + SCORE + "(\\S++)");
    private static final Pattern PARAM_BOUNDARY = Pattern.compile(", (?=[\\p{L}\\d_$]++ = )");

    /** JMH prints three decimals. */
    private static final double RESOLUTION = 0.001;

    private static final double SMALLEST_PRECISE_SCORE = 0.1;

    private final Place place;
    private final String vm;
    private final int plannedIterations;
    private final Map<String, Map<Integer, List<Double>>> scores = new HashMap<>();
    private RowKey key;
    private int fork;
    private int plannedForks;
    private boolean measuring = true;
    private boolean awaitingScore;
    private boolean failed;

    LogSection(RowKey key, String vm, int plannedIterations, Place place) {
        this.key = key;
        this.vm = vm;
        this.plannedIterations = plannedIterations;
        this.place = place;
    }

    RowKey key() {
        return key;
    }

    Place place() {
        return place;
    }

    boolean failed() {
        return failed;
    }

    boolean measured() {
        return scores.containsKey("");
    }

    void accept(String line) {
        if (line.startsWith("# Parameters: (") && line.endsWith(")")) {
            Map<String, String> params = new HashMap<>();
            PARAM_BOUNDARY
                    .splitAsStream(line.substring(line.indexOf('(') + 1, line.length() - 1))
                    .map(param -> param.split(" = ", 2))
                    .filter(param -> param.length == 2 && !param[1].isBlank())
                    .forEach(param -> params.put(param[0], param[1].strip()));
            key = new RowKey(key.benchmark(), key.mode(), key.threads(), params, key.jdk());
        } else if (line.startsWith("# Fork:") || line.startsWith("# Warmup Fork:")) {
            measuring = line.startsWith("# Fork:");
            plannedForks += measuring ? 1 : 0;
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

    /** The table's row with this section's name, JDK and forks. */
    Row complete(Printed.Group group) {
        Collection<List<Double>> forks = scores.getOrDefault("", Map.of()).values();
        boolean cutShort = failed
                || (!forks.isEmpty()
                        && (forks.size() < plannedForks
                                || forks.stream().anyMatch(each -> each.size() < plannedIterations)));
        return group.toRow(key, vm, cutShort, this::forks);
    }

    private void acceptScore(String line) {
        // A benchmark's own output can come between "Iteration 1:" and the score.
        awaitingScore |= ITERATION.matcher(line).lookingAt();
        Matcher primary = PRIMARY.matcher(line);
        Matcher secondary = SECONDARY.matcher(line);
        if (awaitingScore && primary.find()) {
            add("", primary.group(1), primary.group(2));
            awaitingScore = false;
        } else if (measured() && secondary.matches()) {
            add(secondary.group(1), secondary.group(2), secondary.group(3));
        }
    }

    private void add(String label, String score, String unit) {
        scores.computeIfAbsent(label, _ -> new TreeMap<>())
                .computeIfAbsent(fork, _ -> new ArrayList<>())
                .add(ConsoleScore.parse(score, label, unit));
    }

    /** None unless the iterations give back the table's score, and have digits enough to show a spread. */
    private List<Fork> forks(Printed printed) {
        List<Fork> forks = scores.getOrDefault(printed.label(), Map.of()).values().stream()
                .map(iterations -> Fork.of(
                        iterations.stream().mapToDouble(Double::doubleValue).toArray()))
                .toList();
        double[] all = forks.stream()
                .flatMapToDouble(each -> Arrays.stream(each.iterations()))
                .toArray();
        // The log lacks the sample counts by which sample mode weighs its iterations.
        double tolerance = RESOLUTION + (key.mode() == Mode.SAMPLE_TIME ? 0.01 : 1e-9) * printed.score();
        boolean agrees = Math.abs(StatUtils.mean(all) - printed.score()) <= tolerance
                || (!printed.label().isEmpty() && Math.abs(StatUtils.sum(all) - printed.score()) <= tolerance);
        return agrees
                        && (printed.score() >= SMALLEST_PRECISE_SCORE
                                || printed.unit().equals("B/op"))
                ? forks
                : List.of();
    }
}
