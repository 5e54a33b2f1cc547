package dev.verbsbench.results.internal.findings;

import dev.verbsbench.results.internal.compare.Sides;
import dev.verbsbench.results.internal.model.Environment;
import dev.verbsbench.results.internal.model.Mode;
import dev.verbsbench.results.internal.model.RoundTrip;
import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.model.RowKey;
import dev.verbsbench.results.internal.model.Run;
import dev.verbsbench.results.internal.table.NumberText;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The commands that would decide what a run leaves open. */
record Commands(Run run, Environment environment) {
    /** The jar that has the benchmarks says here, for each {@link Question#key}, which arguments measure its sweep. */
    static final String SWEEPS = "/META-INF/verbsbench/sweeps.properties";

    private static final String LAUNCHER = "scripts/bench";
    private static final int FEWEST_FORKS = 10;

    /** Empty if no benchmark is known to answer the question. */
    String sweep(Question question) {
        Properties sweeps = new Properties();
        try (InputStream in = Commands.class.getResourceAsStream(SWEEPS)) {
            if (in != null) {
                sweeps.load(in);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        String arguments = sweeps.getProperty(question.key(), "");
        return arguments.isEmpty() ? "" : onDevice(List.of(arguments.split(" ")));
    }

    /** Measures these rows again, with twice their forks. They share a mode, threads and a JDK. */
    String moreForks(List<Row> rows) {
        int forks = rows.stream()
                .mapToInt(row -> row.primary().forks().size())
                .max()
                .orElseThrow();
        List<String> words = selecting(rows.stream().map(Row::key).toList());
        words.addAll(List.of("-f", String.valueOf(Math.max(FEWEST_FORKS, 2 * forks))));
        return onDevice(words);
    }

    /** Measures a sweep's largest value again, beside twice and four times as much. */
    String largerValues(Sweep sweep) {
        String param = sweep.question().key();
        RowKey last = sweep.rows().getLast().key();
        return onDevice(selecting(Stream.of(1, 2, 4)
                .map(factor -> last.with(param, NumberText.fixed(factor * last.number(param), 0)))
                .toList()));
    }

    private List<String> selecting(List<RowKey> keys) {
        RowKey first = keys.getFirst();
        List<String> words = new ArrayList<>(
                keys.stream().map(key -> key.shortName() + "$").distinct().toList());
        keys.stream()
                .flatMap(key -> key.params().keySet().stream())
                .distinct()
                .forEach(param -> words.addAll(List.of(
                        "-p", param + "=" + values(keys, key -> key.params().getOrDefault(param, "")))));
        if (first.mode() != Mode.AVERAGE_TIME && RoundTrip.of(first).isEmpty()) {
            words.addAll(List.of("-bm", first.mode().label()));
        }
        if (first.threads() > 1) {
            words.addAll(List.of("-t", String.valueOf(first.threads())));
        }
        environment.jdks().stream()
                .filter(jdk -> run.jdks().size() > 1
                        && jdk.label().equals(first.jdk())
                        && jdk.java().endsWith("/bin/java"))
                .forEach(jdk -> words.addAll(List.of("--jdk", jdk.java().replaceFirst("/bin/java$", ""))));
        return words;
    }

    String compare(Sides sides) {
        List<String> words = new ArrayList<>(List.of("compare", run.source(), run.source()));
        if (!sides.base().jdk().isEmpty()) {
            words.addAll(List.of(
                    "--base-jdk", sides.base().jdk(), "--new-jdk", sides.next().jdk()));
        }
        words.addAll(List.of(
                "--base-binding",
                sides.base().binding(),
                "--new-binding",
                sides.next().binding()));
        return line(words.stream());
    }

    private static String values(List<RowKey> keys, Function<RowKey, String> value) {
        return keys.stream()
                .map(value)
                .filter(text -> !text.isEmpty())
                .distinct()
                .collect(Collectors.joining(","));
    }

    /** Without a name the launcher takes a NIC, if there is one. */
    private String onDevice(List<String> words) {
        boolean named = environment.deviceKind().equals("hardware")
                && environment.pairs().isEmpty();
        return line(Stream.concat(
                words.stream(), named ? Stream.of("--device", environment.deviceName()) : Stream.empty()));
    }

    private static String line(Stream<String> words) {
        return words.map(word -> word.matches("[\\w./,=:+@%-]+") ? word : "'" + word.replace("'", "'\\''") + "'")
                .collect(Collectors.joining(" ", LAUNCHER + " ", ""));
    }
}
