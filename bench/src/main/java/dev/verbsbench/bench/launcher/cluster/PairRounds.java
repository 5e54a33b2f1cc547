package dev.verbsbench.bench.launcher.cluster;

import dev.verbsbench.bench.launcher.run.RunOutcome;
import dev.verbsbench.bench.process.ShutdownHook;
import dev.verbsbench.fixtures.FixtureException;
import dev.verbsbench.fixtures.PeerAddress;
import dev.verbsbench.results.BadInputException;
import dev.verbsbench.results.internal.model.Environment;
import dev.verbsbench.results.internal.model.Pair;
import dev.verbsbench.results.internal.read.Inputs;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Rank 0's part in a job of more than two: round after round of pairs. A failure costs its own pair and no other. */
final class PairRounds {
    /** A little more than a run takes to save after a signal. */
    private static final Duration STOP_TIME = Duration.ofSeconds(4);

    private final RankGroup group;
    private final List<List<Pair>> rounds;
    private final Path root;
    private final Path folder;
    private final PrintStream err;
    private final JobEnvironment job;
    private final List<String> failures = new CopyOnWriteArrayList<>();

    /** The run's {@code folder} is the shared {@code root}, or lies in it. */
    PairRounds(RankGroup group, Schedule schedule, Path root, Path folder, @Nullable String label, PrintStream err) {
        this.group = group;
        this.rounds = schedule.rounds(group.members());
        this.root = root;
        this.folder = folder;
        this.err = err;
        this.job = new JobEnvironment(folder, label, group.members(), rounds);
    }

    /** With {@code failFast}, no round follows one in which a pair failed. */
    RunOutcome run(boolean failFast) {
        err.println(group.members().size() + " ranks: "
                + rounds.stream().mapToInt(List::size).sum() + " pairs in " + rounds.size()
                + (rounds.size() == 1 ? " round" : " rounds") + ". Writing to " + folder);
        try (ShutdownHook _ = new ShutdownHook(this::interrupted)) {
            Files.createDirectory(folder.resolve("pairs"));
            for (int i = 0; i < rounds.size() && (!failFast || failures.isEmpty()) && job.begin(rounds.get(i)); i++) {
                err.println("Round " + (i + 1) + " of " + rounds.size() + ": "
                        + rounds.get(i).stream().map(Pair::label).collect(Collectors.joining(", ")));
                runRound(rounds.get(i));
                if (i + 1 < rounds.size()) {
                    job.writeReport();
                }
            }
            job.end(failures.isEmpty() ? "complete" : "failed");
            return outcome();
        } catch (IOException | BadInputException e) {
            throw new FixtureException("cannot gather the pairs in " + folder + ": " + e.getMessage(), e);
        }
    }

    private void runRound(List<Pair> round) {
        CompletableFuture<?>[] pairs = round.stream()
                .map(pair -> CompletableFuture.runAsync(
                        () -> measure(pair),
                        work -> Thread.ofPlatform().name("verbsbench-pair").start(work)))
                .toArray(CompletableFuture<?>[]::new);
        try {
            CompletableFuture.allOf(pairs).join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    private void measure(Pair pair) {
        String reason;
        try {
            PeerAddress server = group.serve(pair);
            try {
                reason = group.control(pair.client())
                        .measure(
                                server,
                                root.relativize(folder).resolve(pair.folder()).toString());
            } finally {
                stopServer(pair);
            }
        } catch (FixtureException e) {
            reason = String.valueOf(e.getMessage());
        }
        if (!reason.isEmpty()) {
            failures.add("pair " + pair.label() + ": " + reason);
            err.println("Pair " + pair.label() + " failed: " + reason);
        }
        job.finished(pair, reason);
    }

    private void stopServer(Pair pair) {
        try {
            group.control(pair.server()).stopServing();
        } catch (FixtureException gone) {
            // The client's rows tell whether it went too early, and its next pair will fail.

        }
    }

    private RunOutcome outcome() {
        var run = Inputs.read(folder);
        Environment environment = run.environment().orElseThrow();
        List<String> notes = new ArrayList<>();
        environment.skipped().stream()
                .findFirst()
                .ifPresent(first -> notes.add(
                        "Rows skipped: " + environment.skipped().size() + ". The first, in " + first.reason()));
        environment.warnings().forEach(warning -> notes.add("Warning: " + warning));
        return new RunOutcome(folder, !run.rows().isEmpty(), List.copyOf(failures), notes, "");
    }

    private void interrupted() {
        try {
            job.interrupt(STOP_TIME);
            err.println("Interrupted. What all pairs had finished is in " + folder);
        } catch (BadInputException e) {
            err.println("Interrupted: " + e.getMessage());
        }
    }
}
