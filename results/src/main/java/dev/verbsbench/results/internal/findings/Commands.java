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

    /** The sweeps' arguments name an FFM binding. */
    private static final int OLDEST_JDK_FOR_SWEEPS = 22;

    /** Empty if no benchmark is known to answer the question. It leaves out a software device, so that the launcher takes a NIC. */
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
        if (arguments.isEmpty()) {
            return "";
        }
        List<String> words = new ArrayList<>(List.of(arguments.split(" ")));
        run.jdksFromBaseline().stream()
                .filter(jdk -> environment.featureVersion(jdk) >= OLDEST_JDK_FOR_SWEEPS)
                .findFirst()
                .ifPresent(jdk -> words.addAll(jvm(jdk)));
        return environment.isSoftware() ? line(words.stream()) : onDevice(words);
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
        String param = sweep.param();
        double largest = sweep.rows().stream()
                .mapToDouble(row -> row.key().number(param))
                .max()
                .orElseThrow();
        return onDevice(selecting(Stream.of(1, 2, 4)
                .flatMap(factor ->
                        sweep.rows().stream().map(row -> row.key().with(param, NumberText.fixed(factor * largest, 0))))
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
        environment.bindingJars().forEach((name, path) -> {
            if (keys.stream().anyMatch(key -> key.binding().equals(name))) {
                words.addAll(List.of("--binding-jar", name + "=" + path));
            }
        });
        words.addAll(jvm(first.jdk()));
        return words;
    }

    /** The arguments that give the JVM with this label again. */
    private List<String> jvm(String label) {
        boolean chosen = run.jdks().size() > 1 || !given("--jdk", "-jvm").isEmpty();
        List<String> words = new ArrayList<>();
        environment.jdks().stream()
                .filter(jdk -> jdk.label().equals(label))
                .findFirst()
                .ifPresent(jdk -> {
                    if (chosen && !jdk.java().isEmpty()) {
                        words.addAll(List.of("--jdk", jdk.java().replaceFirst("/bin/java$", "")));
                    }
                    if (!jdk.options().isEmpty()) {
                        String variant = label.substring(label.lastIndexOf('+') + 1);
                        words.addAll(List.of("--jvm-variant", variant + "=" + String.join(" ", jdk.options())));
                    }
                });
        words.addAll(given("-jvmArgsPrepend", "-jvmArgs", "-jvmArgsAppend"));
        return words;
    }

    /** These options with their values, as the run's own command had them. */
    private List<String> given(String... options) {
        List<String> arguments = environment.arguments();
        List<String> words = new ArrayList<>();
        for (int i = 0; i < arguments.size(); i++) {
            String word = arguments.get(i);
            if (List.of(options).contains(word.split("=", 2)[0])) {
                words.addAll(arguments.subList(i, Math.min(arguments.size(), i + (word.contains("=") ? 1 : 2))));
            }
        }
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

    /** The hosts of a job may each have another name for their device. */
    private String onDevice(List<String> words) {
        boolean named =
                !environment.deviceName().isEmpty() && environment.pairs().isEmpty();
        return line(Stream.of(
                        words,
                        named ? List.of("--device", environment.deviceName()) : List.<String>of(),
                        given("--ib-port", "--gid-index", "--mtu", "--sl", "--tclass", "--pkey-index"),
                        environment.arguments().stream()
                                .filter("--no-relaxed-ordering"::equals)
                                .toList())
                .flatMap(List::stream));
    }

    private static String line(Stream<String> words) {
        return words.map(word -> word.matches("[\\w./,=:+@%-]+") ? word : "'" + word.replace("'", "'\\''") + "'")
                .collect(Collectors.joining(" ", LAUNCHER + " ", ""));
    }
}
