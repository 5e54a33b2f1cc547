package dev.verbsbench.results.internal.output;

import dev.verbsbench.results.internal.history.History;
import dev.verbsbench.results.internal.history.Series;
import dev.verbsbench.results.internal.model.Metric;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A history as one long CSV, as JSON, and as a table of its steps. */
public final class HistoryOutput {
    /** One point of one series, with the step that it starts, if any. */
    private record Entry(Series series, Series.Point point, Optional<Series.Step> step) {
        double ofStep(ToDoubleFunction<Series.Step> value) {
            return step.map(value::applyAsDouble).orElse(Double.NaN);
        }
    }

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
            .text(
                    "step",
                    entry -> entry.step().map(step -> step.verdict().name()).orElse(""))
            .text(
                    "step_from_label",
                    entry -> entry.step().map(Series.Step::fromLabel).orElse(""))
            .number("step_before", entry -> entry.ofStep(Series.Step::before))
            .number("step_after", entry -> entry.ofStep(Series.Step::after))
            .number("step_ratio", entry -> entry.ofStep(Series.Step::ratio))
            .number("step_p", entry -> entry.ofStep(Series.Step::p));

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

    private List<Entry> points() {
        List<Entry> entries = new ArrayList<>();
        for (Series series : history.series()) {
            Map<Integer, Series.Step> steps =
                    series.steps().stream().collect(Collectors.toMap(Series.Step::index, step -> step));
            for (int i = 0; i < series.points().size(); i++) {
                entries.add(new Entry(series, series.points().get(i), Optional.ofNullable(steps.get(i))));
            }
        }
        return entries;
    }

    /** A line for each step, and one for each series that has none. */
    private Table<Entry> columns() {
        List<Entry> lines = history.series().stream()
                .flatMap(series -> series.steps().isEmpty()
                        ? Stream.of(new Entry(series, series.points().getLast(), Optional.empty()))
                        : series.steps().stream()
                                .map(step -> new Entry(series, series.points().get(step.index()), Optional.of(step))))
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
                .left(
                        "step",
                        entry -> entry.step()
                                .map(step -> step.verdict().name())
                                .orElse(entry.series().tooShort() ? "too short" : "none"))
                .right("change", entry -> Numbers.percentChange(entry.ofStep(Series.Step::ratio)))
                .right("before", entry -> Numbers.significant(entry.ofStep(Series.Step::before), 4))
                .right("after", entry -> Numbers.significant(entry.ofStep(Series.Step::after), 4))
                .left(
                        "between",
                        entry -> entry.step()
                                .map(step -> step.fromLabel() + " and " + step.toLabel())
                                .orElse(""));
    }

    private List<String> notes() {
        List<String> notes = new ArrayList<>(Notes.devices(history.runs()));
        notes.add("Runs: " + history.runs().size() + ", from "
                + history.runs().getFirst().label() + " to "
                + history.runs().getLast().label() + ". Steps found: "
                + history.series().stream()
                        .mapToInt(series -> series.steps().size())
                        .sum() + ".");
        notes.addAll(tooShort());
        return notes;
    }
}
