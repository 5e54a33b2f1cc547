package dev.verbsbench.results.internal.limit;

import dev.verbsbench.results.internal.model.Mode;
import dev.verbsbench.results.internal.model.RoundTrip;
import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.model.RowKey;
import dev.verbsbench.results.internal.model.Run;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Runs, held against limits. Every limit holds for every row that it covers and that has its quantity. */
public record LimitCheck(List<Run> runs, List<Limit> limits, List<Judgement> judgements) {
    /** What a limit says of a row, the most urgent first. */
    public enum Result {
        MISSED(1),
        UNJUDGED(3),
        MET(0);

        private final int exitStatus;

        Result(int exitStatus) {
            this.exitStatus = exitStatus;
        }

        public int exitStatus() {
            return exitStatus;
        }
    }

    /**
     * One row against one limit.
     *
     * @param value in the limit's unit
     */
    public record Judgement(String source, Row row, Limit limit, double value, Result result, String note) {
        public RowKey key() {
            return row.key();
        }
    }

    public static LimitCheck of(List<Run> runs, List<Limit> limits) {
        List<Judgement> judgements = new ArrayList<>();
        for (Limit limit : limits) {
            for (Run run : runs) {
                run.rows().stream()
                        .filter(limit::covers)
                        .flatMap(row -> judge(run, row, limit).stream())
                        .forEach(judgements::add);
            }
        }
        return new LimitCheck(runs, limits, List.copyOf(judgements));
    }

    /** A miss is certain whatever else went wrong, so it comes first. */
    public Result result() {
        if (count(Result.MISSED) > 0) {
            return Result.MISSED;
        }
        return count(Result.UNJUDGED) > 0 || !gaps().isEmpty() ? Result.UNJUDGED : Result.MET;
    }

    public long count(Result result) {
        return judgements.stream()
                .filter(judgement -> judgement.result() == result)
                .count();
    }

    /** What keeps the check from passing, although no single row is at fault. */
    public List<String> gaps() {
        List<String> gaps = new ArrayList<>();
        for (Run run : runs) {
            run.failures().forEach(failure -> gaps.add(run.source() + ": " + failure));
            if (run.rows().isEmpty()) {
                gaps.add(run.source() + " has no results");
            }
        }
        for (Limit limit : limits) {
            if (judgements.stream().noneMatch(judgement -> judgement.limit().equals(limit))) {
                boolean covered =
                        runs.stream().flatMap(run -> run.rows().stream()).anyMatch(limit::covers);
                gaps.add(limit.option()
                        + (covered
                                ? " judged no row: it needs " + limit.quantity().source()
                                : " matches no row"));
            }
        }
        return gaps;
    }

    /** Names the sampled rows that a reader could expect a latency limit to have judged. */
    public List<String> warnings() {
        String names = runs.stream()
                .flatMap(run -> run.rows().stream())
                .filter(row -> row.key().mode() == Mode.SAMPLE_TIME
                        && RoundTrip.of(row.key()).isEmpty())
                .filter(row -> limits.stream()
                        .anyMatch(limit -> limit.quantity() instanceof Limit.Latency && limit.covers(row)))
                .map(row -> row.key().shortName())
                .distinct()
                .collect(Collectors.joining(", "));
        return names.isEmpty()
                ? List.of()
                : List.of("--max-latency leaves out " + names
                        + ": JMH sampled whole invocations there, which need not be single operations");
    }

    private static Optional<Judgement> judge(Run run, Row row, Limit limit) {
        return limit.quantity().of(row).map(measured -> {
            double value = measured / limit.scale();
            Result result = Result.MET;
            String note = "";
            if (Double.isNaN(value)) {
                result = Result.UNJUDGED;
                note = limit.quantity().whyMissing();
            } else if (!limit.admits(value)) {
                result = Result.MISSED;
            } else if (row.cutShort()) {
                result = Result.UNJUDGED;
                note = "the row has fewer forks or iterations than JMH was asked for";
            }
            return new Judgement(run.source(), row, limit, value, result, note);
        });
    }
}
