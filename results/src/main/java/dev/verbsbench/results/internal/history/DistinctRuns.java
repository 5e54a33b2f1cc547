package dev.verbsbench.results.internal.history;

import dev.verbsbench.results.BadInputException;
import dev.verbsbench.results.internal.model.Environment;
import dev.verbsbench.results.internal.model.RowKey;
import dev.verbsbench.results.internal.model.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Inputs with each run once. A run comes again through a link, as a copy, or as a copy made before it had ended.
 *
 * @param runs in the order given, each with a label of its own
 * @param notes a line for each input that was left out
 */
public record DistinctRuns(List<Run> runs, List<String> notes) {
    /** Without the JDK and the device, which a result file names differently outside its folder. */
    private record Measurement(RowKey key, List<Double> scores) {}

    private record Input(int position, Run run, Path path, Optional<Instant> started, Set<Measurement> measurements) {
        static Input of(int position, Run run) {
            Set<Measurement> measurements = run.rows().stream()
                    .map(row -> new Measurement(
                            row.key().withJdk(""),
                            row.primary().forks().isEmpty()
                                    ? List.of(row.primary().score())
                                    : Arrays.stream(row.primary().forkMeans())
                                            .boxed()
                                            .toList()))
                    .collect(Collectors.toSet());
            return new Input(
                    position,
                    run,
                    Path.of(run.source()),
                    run.environment().flatMap(Environment::started),
                    measurements);
        }

        boolean repeats(Input other) {
            if (!other.measurements.containsAll(measurements)) {
                return false;
            }
            if (started.isPresent() && other.started.isPresent()) {
                return started.equals(other.started);
            }
            // Two runs can print the same rounded scores, but they do not measure the same in every fork.
            return run.rows().stream().anyMatch(row -> !row.primary().forks().isEmpty()) || hasBytesOf(other);
        }

        private boolean hasBytesOf(Input other) {
            try {
                return (Files.isRegularFile(path) && Files.isRegularFile(other.path))
                        ? Files.mismatch(path, other.path) < 0
                        : Files.isSameFile(path, other.path);
            } catch (IOException e) {
                throw new BadInputException(
                        "cannot compare " + path + " with " + other.path + " (" + e + "); check that both are readable",
                        e);
            }
        }
    }

    /** Of the inputs that hold one run, keeps the fullest, then a folder before a file, and a link last. */
    public static DistinctRuns of(List<Run> given) {
        List<Input> bestFirst = IntStream.range(0, given.size())
                .mapToObj(i -> Input.of(i, given.get(i)))
                .sorted(Comparator.comparingInt(
                                (Input input) -> -input.measurements().size())
                        .thenComparing(input -> !Files.isDirectory(input.path()))
                        .thenComparing(input -> Files.isSymbolicLink(input.path())))
                .toList();
        List<Input> kept = new ArrayList<>();
        List<String> notes = new ArrayList<>();
        for (Input input : bestFirst) {
            kept.stream()
                    .filter(input::repeats)
                    .findFirst()
                    .ifPresentOrElse(
                            same -> notes.add(
                                    input.path() + " is the same run as " + same.path() + ", which is counted once"),
                            () -> kept.add(input));
        }
        kept.sort(Comparator.comparingInt(Input::position));
        return new DistinctRuns(
                Run.withDistinctLabels(kept.stream().map(Input::run).toList()), List.copyOf(notes));
    }
}
