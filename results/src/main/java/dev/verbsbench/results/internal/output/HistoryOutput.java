package dev.verbsbench.results.internal.output;

import dev.verbsbench.results.internal.history.Finding;
import dev.verbsbench.results.internal.history.Finding.Kind;
import dev.verbsbench.results.internal.history.History;
import dev.verbsbench.results.internal.history.Series;
import dev.verbsbench.results.internal.model.Metric;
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
    private record Entry(Series series, int index) {
        Series.Point point() {
            return series.points().get(index);
        }

        Optional<Finding> found(Predicate<Kind> kind) {
            return series.findings().stream()
                    .filter(finding -> finding.index() == index && kind.test(finding.kind()))
                    .findFirst();
        }

        String word(Predicate<Kind> kind) {
            return found(kind).map(finding -> finding.kind().word()).orElse("");
        }

        double number(Predicate<Kind> kind, ToDoubleFunction<Finding> value) {
            return found(kind).map(value::applyAsDouble).orElse(Double.NaN);
        }
    }

    private record Line(Series series, Finding finding) {}

    private static final Sheet<Entry> SHEET = new Sheet<Entry>()
            .key(entry -> entry.series().key())
            .text("jdk", entry -> entry.point().jdk())
            .text("device", entry -> entry.series().device())
            .text("metric", entry -> entry.series().metric())
            .text("unit", entry -> entry.series().unit())
            .number("run", entry -> entry.point().run() + 1)
            .text("label", entry -> entry.point().label())
            .text("time", entry -> entry.point().time().map(Instant::toString).orElse(""))
            .number("forks", entry -> Numbers.known(entry.point().forks()))
            .number("mean", entry -> entry.point().mean().value())
            .number("ci_low", entry -> entry.point().mean().low())
            .number("ci_high", entry -> entry.point().mean().high())
            .text("step", entry -> entry.word(Kind::isStep))
            .text(
                    "step_from_label",
                    entry -> entry.found(Kind::isStep).map(Finding::fromLabel).orElse(""))
            .number("step_before", entry -> entry.number(Kind::isStep, Finding::before))
            .number("step_after", entry -> entry.number(Kind::isStep, Finding::after))
            .number("step_ratio", entry -> entry.number(Kind::isStep, Finding::ratio))
            .number("step_p", entry -> entry.number(Kind::isStep, Finding::p))
            .text("jump", entry -> entry.word(Kind::isJump))
            .number("jump_before", entry -> entry.number(Kind::isJump, Finding::before))
            .number("jump_after", entry -> entry.number(Kind::isJump, Finding::after))
            .number("jump_ratio", entry -> entry.number(Kind::isJump, Finding::ratio))
            .text("findings", entry -> findings(entry.series()));

    private final History history;

    public HistoryOutput(History history) {
        this.history = history;
    }

    public String csv() {
        return SHEET.csv(points());
    }

    public String json() {
        return Sheet.json(SHEET.objects(points()));
    }

    public String table() {
        return columns().plain() + Notes.plain(notes());
    }

    public String markdown() {
        return columns().markdown() + Notes.markdown(notes());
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
            sentences.add("Steps found: " + history.count(Kind::isStep) + ".");
        }
        long jumps = history.count(Kind::isJump);
        if (jumps > 0) {
            sentences.add("Jumps, with too few runs on one side to be confirmed as steps: " + jumps
                    + "; use compare on the runs around each.");
        }
        long missing = history.count(Kind.MISSING::equals);
        if (missing > 0) {
            sentences.add("Series missing from the last run: " + missing + ".");
        }
        sentences.addAll(tooShort());
        return sentences;
    }

    private List<Entry> points() {
        return history.series().stream()
                .flatMap(series -> IntStream.range(0, series.points().size()).mapToObj(i -> new Entry(series, i)))
                .toList();
    }

    private Table<Line> columns() {
        List<Line> lines = history.series().stream()
                .flatMap(series -> series.findings().stream().map(finding -> new Line(series, finding)))
                .toList();
        return new Table<>(lines)
                .key(entry -> entry.series().key())
                .left("jdk", entry -> entry.series().key().jdk())
                .varying("device", entry -> entry.series().device())
                .left(
                        "metric",
                        entry -> entry.series().metric().equals(Metric.PRIMARY)
                                ? ""
                                : entry.series().metric())
                .right("runs", entry -> String.valueOf(entry.series().points().size()))
                .right(
                        "first",
                        entry -> Numbers.significant(
                                entry.series().points().getFirst().mean().value(), 4))
                .right(
                        "last",
                        entry -> Numbers.significant(
                                entry.series().points().getLast().mean().value(), 4))
                .left("unit", entry -> entry.series().unit())
                .left("step", entry -> entry.finding().kind().word())
                .right("change", entry -> Numbers.percentChange(entry.finding().ratio()))
                .right("before", entry -> Numbers.significant(entry.finding().before(), 4))
                .right("after", entry -> Numbers.significant(entry.finding().after(), 4))
                .left(
                        "between",
                        entry -> entry.finding().isChange()
                                ? entry.finding().fromLabel() + " and "
                                        + entry.finding().toLabel()
                                : "");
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
