package dev.verbsbench.bench.internal.run;

import dev.verbsbench.bench.internal.fork.ForkProfiler;
import dev.verbsbench.bench.internal.plan.Jvm;
import dev.verbsbench.bench.internal.plan.Plan;
import dev.verbsbench.bench.internal.plan.Row;
import dev.verbsbench.fixtures.internal.FixtureException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import org.openjdk.jmh.results.BenchmarkResult;

/** Runs the rows of one subject on every JVM, a fork of each in turn and in random order, so that drift hits all alike. */
final class Rounds {
    private final Plan plan;
    private final Stage stage;
    private final Forks forks;
    private final Ledger ledger;
    private final Noise noise;
    private final Progress progress;
    private final Random random;
    private final List<String> failures = new ArrayList<>();
    private final Set<String> warnings = new LinkedHashSet<>();
    private volatile boolean stopped;

    /** One row on one JVM. */
    private static final class Cell {
        final Row row;
        final int ops;
        final Jvm jvm;
        final List<BenchmarkResult> forks = new ArrayList<>();
        Map<String, String> facts = Map.of();
        boolean failed;

        Cell(Row row, int ops, Jvm jvm) {
            this.row = row;
            this.ops = ops;
            this.jvm = jvm;
        }
    }

    Rounds(Plan plan, Stage stage, Forks forks, Ledger ledger, Noise noise, Progress progress) {
        this.plan = plan;
        this.stage = stage;
        this.forks = forks;
        this.ledger = ledger;
        this.noise = noise;
        this.progress = progress;
        this.random = new Random(plan.seed());
    }

    /** Takes each row with its operations per invocation. Only a row with all its forks is saved. */
    void run(String subject, Map<Row, Integer> rows) {
        if (stopped) {
            return;
        }
        progress.begin(subject);
        List<Cell> cells = new ArrayList<>();
        rows.forEach((row, ops) -> plan.jvms().all().forEach(jvm -> cells.add(new Cell(row, ops, jvm))));
        int rounds = Math.max(plan.forks(), 1);
        for (int round = 0; round < rounds; round++) {
            List<Cell> order = new ArrayList<>(cells);
            Collections.shuffle(order, random);
            for (Cell cell : order) {
                boolean runs = !cell.failed && !stopped;
                if (runs) {
                    fork(cell);
                }
                progress.step(runs);
            }
        }
        cells.stream()
                .filter(cell -> cell.forks.size() == rounds)
                .forEach(cell -> ledger.finished(cell.row, cell.jvm, cell.forks, cell.facts));
        ledger.save();
    }

    private void fork(Cell cell) {
        try {
            cell.forks.add(forks.run(cell.row, cell.ops, cell.jvm, cell.forks.isEmpty()));
            cell.facts = stage.settings().facts();
            Optional.ofNullable(cell.facts.remove(ForkProfiler.WARNING))
                    .ifPresent(warning -> warnings.add(cell.row.subject() + ": " + warning));
            Optional.ofNullable(cell.facts.remove(ForkProfiler.CLOCK_PROBE))
                    .ifPresent(nanos -> noise.addClockProbe(Long.parseLong(nanos)));
        } catch (FixtureException e) {
            cell.failed = true;
            if (!stopped) {
                String reason = String.valueOf(e.getMessage());
                ledger.failed(cell.row, cell.jvm, reason);
                failures.add(cell.row + " on " + cell.jvm.label() + ": " + reason);
                progress.say("FAILED " + failures.getLast());
                if (plan.jmh().shouldFailOnError().orElse(false)) {
                    stopped = true;
                }
            }
        }
    }

    void stop() {
        stopped = true;
        forks.kill();
    }

    Set<String> warnings() {
        return warnings;
    }

    List<String> failures() {
        return failures;
    }
}
