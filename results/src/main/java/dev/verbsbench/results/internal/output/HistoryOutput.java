package dev.verbsbench.results.internal.output;

import dev.verbsbench.results.internal.history.History;
import dev.verbsbench.results.internal.history.HistoryFinding;
import dev.verbsbench.results.internal.history.HistoryFinding.FindingType;
import dev.verbsbench.results.internal.history.Series;
import dev.verbsbench.results.internal.history.Series.SeriesFinding;
import dev.verbsbench.results.internal.history.Series.SeriesPoint;
import dev.verbsbench.results.internal.model.Metric;
import dev.verbsbench.results.internal.model.RowKey;
import dev.verbsbench.results.internal.table.NumberText;
import dev.verbsbench.results.internal.table.Table;
import dev.verbsbench.results.internal.table.Text;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A history as one long CSV, as JSON, and as a table of its findings. */
public final class HistoryOutput {
    /** One point of one series. */
    private record PointInSeries(Series series, int index) {
        RowKey key() {
            return series.key();
        }

        SeriesPoint point() {
            return series.points().get(index);
        }

        Optional<HistoryFinding> found(Predicate<FindingType> kind) {
            return series.findings().stream()
                    .filter(finding -> finding.index() == index && kind.test(finding.kind()))
                    .findFirst();
        }

        String word(Predicate<FindingType> kind) {
            return found(kind).map(finding -> finding.kind().word()).orElse("");
        }

        double number(Predicate<FindingType> kind, ToDoubleFunction<HistoryFinding> value) {
            return found(kind).map(value::applyAsDouble).orElse(Double.NaN);
        }
    }

    private final History history;

    public HistoryOutput(History history) {
        this.history = history;
    }

    private Table<PointInSeries> data() {
        Table<PointInSeries> table = RowColumns.full(points(), PointInSeries::key)
                .text("jdk", entry -> entry.point().jdk())
                .text("device", entry -> entry.series().device())
                .text("metric", entry -> entry.series().metric())
                .text("unit", entry -> entry.series().unit())
                .number("run", entry -> entry.point().run() + 1)
                .text("label", entry -> entry.point().label())
                .text(
                        "time",
                        entry -> entry.point().time().map(Instant::toString).orElse(""))
                .number("forks", entry -> NumberText.known(entry.point().forks()))
                .number("mean", entry -> entry.point().mean().value())
                .number("ci_low", entry -> entry.point().mean().low())
                .number("ci_high", entry -> entry.point().mean().high())
                .text("step", entry -> entry.word(FindingType::isStep))
                .text(
                        "step_from_label",
                        entry -> entry.found(FindingType::isStep)
                                .map(HistoryFinding::fromLabel)
                                .orElse(""))
                .number("step_before", entry -> entry.number(FindingType::isStep, HistoryFinding::before))
                .number("step_after", entry -> entry.number(FindingType::isStep, HistoryFinding::after))
                .number("step_ratio", entry -> entry.number(FindingType::isStep, HistoryFinding::ratio))
                .number("step_p", entry -> entry.number(FindingType::isStep, HistoryFinding::p))
                .text("jump", entry -> entry.word(FindingType::isJump))
                .number("jump_before", entry -> entry.number(FindingType::isJump, HistoryFinding::before))
                .number("jump_after", entry -> entry.number(FindingType::isJump, HistoryFinding::after))
                .number("jump_ratio", entry -> entry.number(FindingType::isJump, HistoryFinding::ratio))
                .text("findings", entry -> findings(entry.series()));
        return RowColumns.withRanks(table, PointInSeries::key);
    }

    public String csv() {
        return data().csv();
    }

    public String json() {
        return data().json();
    }

    public String table() {
        return columns().plain() + Text.lines(notes());
    }

    public String markdown() {
        return columns().markdown() + Text.bullets(notes());
    }

    /** Says so if some series could not be searched, since finding no step there means nothing. */
    public List<String> tooShort() {
        long count = history.series().stream().filter(Series::tooShort).count();
        return count == 0
                ? List.of()
                : List.of(count + " of " + history.series().size()
                        + " series are too short to search for steps, which takes " + Series.MIN_POINTS
                        + " runs; use compare for two runs.");
    }

    /** What the table's lines say about the series, in one cell. */
    public static String findings(Series series) {
        return series.findings().stream().map(finding -> finding.kind().word()).collect(Collectors.joining("; "));
    }

    /** What was found, and what could not be searched, in a sentence each. */
    public List<String> summary() {
        List<String> sentences = new ArrayList<>();
        if (!history.series().stream().allMatch(Series::tooShort)) {
            sentences.add("Steps found: " + history.count(FindingType::isStep) + ".");
        }
        long jumps = history.count(FindingType::isJump);
        if (jumps > 0) {
            sentences.add("Jumps, with too few runs on one side to be confirmed as steps: " + jumps
                    + "; use compare on the runs around each.");
        }
        long missing = history.count(FindingType.MISSING::equals);
        if (missing > 0) {
            sentences.add("Series missing from the last run: " + missing + ".");
        }
        sentences.addAll(tooShort());
        return sentences;
    }

    private List<PointInSeries> points() {
        return history.series().stream()
                .flatMap(series ->
                        IntStream.range(0, series.points().size()).mapToObj(i -> new PointInSeries(series, i)))
                .toList();
    }

    private Table<SeriesFinding> columns() {
        return RowColumns.brief(Series.findingsOf(history.series()), SeriesFinding::key)
                .text("jdk", line -> line.key().jdk())
                .varying("device", line -> line.series().device())
                .text("metric", line -> Metric.label(line.series().metric()))
                .number("runs", line -> line.series().points().size())
                .number("first", 4, line -> line.series().first().mean().value())
                .number("last", 4, line -> line.series().last().mean().value())
                .text("unit", line -> line.series().unit())
                .text("step", line -> line.finding().kind().word())
                .right("change", line -> NumberText.percentChange(line.finding().ratio()))
                .number("before", 4, line -> line.finding().before())
                .number("after", 4, line -> line.finding().after())
                .text("between", line -> line.finding().between(" and "));
    }

    private List<String> notes() {
        List<String> notes = new ArrayList<>(Notes.devices(history.runs()));
        notes.add("Runs: " + history.runs().size() + ", from "
                + history.runs().getFirst().label() + " to "
                + history.runs().getLast().label() + ".");
        notes.addAll(summary());
        return notes;
    }
}
