package dev.verbsbench.results.internal.read;

import dev.verbsbench.results.internal.model.Environment;
import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.model.RowSettings;
import dev.verbsbench.results.internal.model.Run;
import dev.verbsbench.results.internal.stats.Pooling;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads what a user names as an input: a run folder, a result file in any of JMH's formats, or a C tool's output. */
public final class Inputs {
    private Inputs() {}

    /** Reads one input, and refuses it if a row comes twice. */
    public static Run read(Path input) {
        return read(List.of(input), false);
    }

    /**
     * Reads several inputs as one run.
     *
     * @param pool whether rows that come more than once count as further forks, or are refused
     */
    public static Run read(List<Path> inputs, boolean pool) {
        return Pooling.combine(
                inputs.stream().map(input -> readAsIs(input, pool)).toList(), pool);
    }

    /** Reads each input as a run of its own, under its own label. */
    public static List<Run> readEach(List<Path> inputs, boolean pool) {
        return inputs.stream().map(input -> read(List.of(input), pool)).toList();
    }

    /** Whether the file is one of the inputs, or holds the measurements of a run folder among them. */
    public static boolean contain(List<Path> inputs, Path file) {
        return Files.exists(file) && inputs.stream().flatMap(Inputs::files).anyMatch(input -> isSameFile(input, file));
    }

    private static Stream<Path> files(Path input) {
        if (!Files.isDirectory(input)) {
            return Stream.of(input);
        }
        Path environment = input.resolve(EnvironmentJson.FILE_NAME);
        Stream<Path> ofPairs = EnvironmentJson.read(environment).pairs().stream()
                .map(entry -> input.resolve(entry.pair().folder()))
                .filter(folder -> Files.exists(folder.resolve(EnvironmentJson.FILE_NAME)));
        return Stream.concat(Stream.of(input), ofPairs).flatMap(Inputs::ownFiles);
    }

    private static Stream<Path> ownFiles(Path folder) {
        Path environment = folder.resolve(EnvironmentJson.FILE_NAME);
        return Stream.concat(
                Stream.of(environment),
                EnvironmentJson.read(environment).jdks().stream().map(jdk -> resolve(folder, jdk.results())));
    }

    private static boolean isSameFile(Path first, Path second) {
        try {
            return Files.exists(first) && Files.isSameFile(first, second);
        } catch (IOException e) {
            throw Location.of(first).unreadable(e);
        }
    }

    private static Run readAsIs(Path input, boolean pool) {
        Location location = Location.of(input);
        if (Files.isDirectory(input)) {
            Path environmentFile = input.resolve(EnvironmentJson.FILE_NAME);
            if (!Files.exists(environmentFile)) {
                throw location.refuse(
                        "this folder has no environment.json, so it is not a run folder; name the runs or result files in it");
            }
            Environment environment = EnvironmentJson.read(environmentFile);
            return environment.pairs().isEmpty()
                    ? folder(input, input, environment, environment.jdks())
                    : JobFolder.read(input, label(input, environment), environment);
        }
        return partOfFolder(input).orElseGet(() -> {
            ResultFile file = ResultFile.read(input, pool);
            if (file.rows().isEmpty()) {
                throw location.refuse("it holds no results; JMH writes none when every benchmark fails");
            }
            return new Run(input.toString(), name(input), file.rows(), List.of(), file.failures());
        });
    }

    /** Naming a run folder's results.json must not lose the device, nor hide that the run failed. */
    private static Optional<Run> partOfFolder(Path file) {
        Path environmentFile = file.resolveSibling(EnvironmentJson.FILE_NAME);
        if (!Files.exists(file) || !EnvironmentJson.isOurs(environmentFile)) {
            return Optional.empty();
        }
        Environment environment = EnvironmentJson.read(environmentFile);
        return environment.jdks().stream()
                .filter(jdk -> jdk.results().equals(name(file)))
                .findFirst()
                .map(jdk -> folder(file, file.resolveSibling(""), environment, List.of(jdk)));
    }

    static Run folder(Path source, Path folder, Environment environment, List<Environment.JdkEntry> jdks) {
        List<String> failures = new ArrayList<>(unfinished(environment));
        environment
                .failed()
                .forEach(row -> failures.add(row.benchmark() + " " + row.params() + " failed: " + row.reason()));
        RowSettings settings = new RowSettings(environment);
        List<Row> rows = new ArrayList<>();
        for (Environment.JdkEntry jdk : jdks) {
            Path file = resolve(folder, jdk.results());
            if (Files.isRegularFile(file)) {
                for (Row row : ResultFile.read(file, true).rows()) {
                    rows.add(settings.addTo(
                            row.withKey(row.key().withJdk(jdk.label())).withDevice(environment.deviceName())));
                }
            } else if (environment.isComplete()) {
                throw Location.of(file)
                        .refuse("environment.json lists this file, but it is missing; copy the whole run folder");
            }
        }
        return new Run(source.toString(), label(folder, environment), rows, List.of(environment), failures);
    }

    static List<String> unfinished(Environment environment) {
        String failure = "the run's status is " + Location.quote(environment.status()) + ", not 'complete'";
        return environment.isComplete() ? List.of() : List.of(failure);
    }

    private static String label(Path folder, Environment environment) {
        return environment.label().isEmpty() ? name(folder) : environment.label();
    }

    private static Path resolve(Path folder, String name) {
        try {
            return folder.resolve(name);
        } catch (InvalidPathException _) {
            throw Location.of(folder)
                    .refuse("the file name " + Location.quote(name) + " cannot be used here; try a UTF-8 locale");
        }
    }

    private static String name(Path path) {
        return Objects.toString(path.toAbsolutePath().normalize().getFileName(), path.toString());
    }
}
