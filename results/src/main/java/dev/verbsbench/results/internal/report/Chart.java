package dev.verbsbench.results.internal.report;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.verbsbench.results.internal.model.Groups;
import dev.verbsbench.results.internal.model.Metric;
import dev.verbsbench.results.internal.stats.Estimate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What charts.js draws. A chart carries its own title and caveats, so that it still makes sense when saved alone.
 *
 * @param categories the names of the positions, or empty if positions are numbers
 * @param finding a sentence beneath the chart, or empty
 * @param cutsLongBars whether the axis fits the usual bars, so that a few much longer ones end in an arrow
 */
record Chart(
        ChartType kind,
        String title,
        String subtitle,
        String positionTitle,
        String valueTitle,
        List<String> categories,
        List<Trace> series,
        List<Mark> marks,
        String finding,
        boolean cutsLongBars) {

    /** As many rows as fit on a screen. */
    static final int MAX_ROWS = 20;

    /** As many as page.css has colours. */
    static final int MAX_SERIES = 8;

    /** Bars and dots lie sideways, one row for each category. */
    enum ChartType {
        BARS,
        DOTS,
        LINES
    }

    /**
     * A value with its interval, if it has one.
     *
     * @param at a number, or the index of a category
     * @param label drawn beside it
     * @param note shown under the pointer
     */
    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    record Point(
            double at,
            double value,
            @Nullable Double low,
            @Nullable Double high,
            String label,
            String note) {
        static Point of(double at, Estimate estimate, String label, String note) {
            return Double.isFinite(estimate.halfWidth())
                    ? new Point(at, estimate.value(), estimate.low(), estimate.high(), label, note)
                    : new Point(at, estimate.value(), null, null, label, note);
        }

        static Point of(double at, Estimate estimate, String unit) {
            return of(at, estimate, "", HtmlNumbers.withInterval(estimate, unit));
        }
    }

    /** One series; {@code colour} names a variable of page.css. */
    record Trace(String name, String colour, List<Point> points) {

        Trace {
            points = points.stream()
                    .filter(point -> Double.isFinite(point.value()))
                    .toList();
        }

        /** Each of the run's bindings has the same colour in every chart, and the twin is grey. Other series take the next colour. */
        static List<Trace> coloured(Map<String, List<Point>> named, List<String> bindings) {
            List<String> others =
                    bindings.stream().filter(binding -> !Metric.isTwin(binding)).toList();
            boolean fixed = others.size() <= MAX_SERIES && bindings.containsAll(named.keySet());
            List<Trace> traces = new ArrayList<>();
            named.forEach((name, points) -> {
                String colour = "series-" + (fixed ? others.indexOf(name) : traces.size() % MAX_SERIES);
                traces.add(new Trace(name, fixed && Metric.isTwin(name) ? "muted" : colour, points));
            });
            return traces;
        }
    }

    /** A band along the horizontal axis, or a line if it has no width. */
    record Mark(double from, double to, String label) {}

    Chart {
        series = series.stream().filter(trace -> !trace.points().isEmpty()).toList();
    }

    static Chart of(ChartType kind, String title, String subtitle, String valueTitle, List<Trace> series) {
        return new Chart(kind, title, subtitle, "", valueTitle, List.of(), series, List.of(), "", false);
    }

    /** One chart for each screenful of rows, with titles that tell them apart. */
    static <T> Stream<Chart> paged(String title, List<T> items, BiFunction<String, List<T>, Chart> chart) {
        List<List<T>> parts = Groups.split(items, MAX_ROWS);
        IntFunction<String> suffix = i -> parts.size() == 1 ? "" : " (" + (i + 1) + " of " + parts.size() + ")";
        return IntStream.range(0, parts.size()).mapToObj(i -> chart.apply(title + suffix.apply(i), parts.get(i)));
    }

    Chart along(String axisTitle, List<String> names) {
        return new Chart(kind, title, subtitle, axisTitle, valueTitle, names, series, marks, finding, cutsLongBars);
    }

    Chart marked(List<Mark> bands, String sentence) {
        return new Chart(
                kind, title, subtitle, positionTitle, valueTitle, categories, series, bands, sentence, cutsLongBars);
    }

    Chart cuttingLongBars() {
        return new Chart(kind, title, subtitle, positionTitle, valueTitle, categories, series, marks, finding, true);
    }
}
