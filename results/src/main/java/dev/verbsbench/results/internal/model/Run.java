package dev.verbsbench.results.internal.model;

import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The rows of one input, or of several that were put together. No two rows have the same key and device.
 *
 * @param source the path as the user gave it
 * @param label the run's own label, or else the name of its file or folder
 * @param environments one for each run folder that went in; none for plain result files
 * @param failures why the run is not whole: it was interrupted, or benchmarks failed
 */
public record Run(String source, String label, List<Row> rows, List<Environment> environments, List<String> failures) {
    public Run {
        rows = List.copyOf(rows);
        environments = List.copyOf(environments);
        failures = List.copyOf(failures);
    }

    /** The first environment, if the input was a run folder. */
    public Optional<Environment> environment() {
        return environments.stream().findFirst();
    }

    /** The keys of the rows, and of those that were skipped or failed. The latter have only a name and parameters. */
    public Stream<RowKey> keys() {
        return Stream.concat(
                rows.stream().map(Row::key),
                environments.stream()
                        .flatMap(environment ->
                                Stream.concat(environment.skipped().stream(), environment.failed().stream()))
                        .map(Environment.RowFacts::key));
    }

    /** The JDKs that have rows, in the order of the input. */
    public List<String> jdks() {
        return rows.stream().map(row -> row.key().jdk()).distinct().toList();
    }

    /** The same with the baseline JDK first. */
    public List<String> jdksFromBaseline() {
        String baseline = baselineJdk();
        return jdks().stream()
                .sorted(Comparator.comparing(jdk -> !jdk.equals(baseline)))
                .toList();
    }

    /** The bindings that have rows, in the order in which they are shown. */
    public List<String> bindings() {
        return RowOrder.bindings(rows.stream().map(Row::key).toList());
    }

    /** Whether the run compares no JDKs. The hosts of a job may still each have their own. */
    public boolean hasOneJdk() {
        return hasOneJdk(rows);
    }

    /** Whether no pair of ranks, nor an ordinary run, has rows of two JDKs. */
    public static boolean hasOneJdk(List<Row> rows) {
        Map<Pair, String> first = new HashMap<>();
        return rows.stream()
                .map(Row::key)
                .allMatch(
                        key -> first.computeIfAbsent(key.pair(), _ -> key.jdk()).equals(key.jdk()));
    }

    /** The JDK that the others are judged against: the one that the run folder names, or else the first. */
    public String baselineJdk() {
        return environment()
                .map(Environment::baselineJdk)
                .filter(jdk -> !jdk.isEmpty())
                .or(() -> jdks().stream().findFirst())
                .orElse("");
    }

    /** Adds their paths to the labels that several runs share. */
    public static List<Run> withDistinctLabels(List<Run> runs) {
        List<String> labels = runs.stream().map(Run::label).toList();
        return runs.stream()
                .map(run -> Collections.frequency(labels, run.label) == 1 ? run : run.withPathInLabel())
                .toList();
    }

    private Run withPathInLabel() {
        return withLabel(source.endsWith(label) ? source : label + " (" + source + ")");
    }

    public Run withRows(List<Row> otherRows) {
        return new Run(source, label, otherRows, environments, failures);
    }

    public Run withLabel(String otherLabel) {
        return new Run(source, otherLabel, rows, environments, failures);
    }
}
