package dev.verbsbench.results.internal.report;

import dev.verbsbench.results.internal.model.Groups;
import dev.verbsbench.results.internal.model.Metric;
import dev.verbsbench.results.internal.model.Mode;
import dev.verbsbench.results.internal.model.RoundTrip;
import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.model.RowKey;
import dev.verbsbench.results.internal.output.Notes;
import dev.verbsbench.results.internal.report.Chart.ChartType;
import dev.verbsbench.results.internal.report.Chart.Point;
import dev.verbsbench.results.internal.report.Chart.Trace;
import dev.verbsbench.results.internal.report.Page.Figure;
import dev.verbsbench.results.internal.report.Page.Section;
import dev.verbsbench.results.internal.stats.Estimate;
import dev.verbsbench.results.internal.table.NumberText;
import dev.verbsbench.results.internal.table.Table;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Charts with a curve for each variant of a benchmark: against a numeric parameter, and against the percentile. */
final class CurveSections {
    /** Charts are drawn as the page loads, so the figures past this many share one frame. */
    private static final int MAX_FIGURES = 12;

    private static final List<Double> PERCENTS = List.of(50.0, 90.0, 95.0, 99.0, 99.9, 99.99, 99.999);

    private final ReportedRun report;
    private final RowNames names;

    CurveSections(ReportedRun report) {
        this.report = report;
        this.names = report.names();
    }

    Section againstParameters() {
        List<List<Chart>> frames = new ArrayList<>();
        Set<String> swept = new TreeSet<>(Comparator.reverseOrder());
        for (List<Row> family : Groups.by(report.rows(), this::family)) {
            List<String> params = family.stream()
                    .flatMap(row -> row.key().withoutBinding().params().keySet().stream())
                    .distinct()
                    .toList();
            for (String param : params) {
                List<Chart> charts = sweeps(family, param, Row::primary);
                if (!charts.isEmpty()) {
                    frames.add(charts);
                    swept.add(param);
                }
            }
        }
        boolean verbs = report.run().environment().isPresent()
                && Set.of("size", "batch").containsAll(swept);
        return new Section(
                "curves",
                verbs ? "Cost against " + String.join(" and ", swept) : "Scores against parameters",
                List.of(),
                figures(frames),
                List.of());
    }

    /** Another metric of these rows against their size. */
    List<Figure> againstSize(List<Row> rows, Function<Row, Metric> metric) {
        return figures(Groups.by(rows, this::family).stream()
                .map(family -> sweeps(family, "size", metric))
                .filter(charts -> !charts.isEmpty())
                .toList());
    }

    Section percentiles() {
        List<Row> sampled = report.rows().stream()
                .filter(row -> row.key().mode() == Mode.SAMPLE_TIME)
                .toList();
        List<List<Chart>> frames = Groups.by(sampled, this::family).stream()
                .map(family -> bySetting(family).stream()
                        .flatMap(variants -> Groups.split(variants, Chart.MAX_SERIES).stream())
                        .map(this::percentileChart)
                        .toList())
                .toList();
        List<Row> latencies = report.rows().stream()
                .filter(row -> RoundTrip.of(row.key()).isPresent())
                .toList();
        List<String> lead = new ArrayList<>(Notes.latency(latencies));
        lead.addAll(Notes.ownForks(sampled));
        if (!sampled.isEmpty()) {
            lead.add("A curve ends where there are too few samples for the next percentile.");
        }
        if (sampled.stream().anyMatch(row -> RoundTrip.of(row.key()).isEmpty())) {
            lead.add((latencies.isEmpty() ? "" : "In the other rows, ") + "JMH samples whole invocations:"
                    + " where one does many operations, a sample is their mean, which hides the tail of single ones.");
        }
        Table<Row> table = names.table(latencies, Row::key)
                .text("Round trip", row -> RoundTrip.of(row.key()).orElseThrow().label())
                .column("Mean", row -> HtmlNumbers.cell(Estimate.mean(micros(row))));
        for (double percent : Metric.PERCENTS) {
            table.column(
                    "p" + NumberText.exact(percent),
                    row -> HtmlNumbers.cell(micros(row).percentile(percent)));
        }
        return new Section(
                "latency",
                "Latency percentiles",
                lead,
                figures(frames),
                List.of(table.grid("Latency in microseconds")));
    }

    private static Metric micros(Row row) {
        return row.primary().in("us/op").orElse(row.primary());
    }

    /** The bindings of one benchmark share a chart. Without bindings, a class's methods and text parameters do. */
    private String family(Row row) {
        return row.key().binding().isEmpty() ? names.type(row.key()) : names.benchmark(row.key());
    }

    private static Map<String, String> curveParams(Row row) {
        Map<String, String> params = new TreeMap<>(row.key().params());
        params.keySet()
                .removeIf(name -> !row.key().binding().isEmpty()
                        || !Double.isNaN(row.key().number(name)));
        return params;
    }

    private static String curveName(Row row) {
        return row.key().binding().isEmpty()
                ? RowNames.join(RowNames.method(row.key()), RowNames.params(curveParams(row)))
                : row.key().binding();
    }

    /** What the rows of one chart have in common, given the parameters that run along its axis. */
    private String setting(Row row, String... swept) {
        RowKey key = row.key().withoutBinding();
        for (String param : Stream.concat(Stream.of(swept), curveParams(row).keySet().stream())
                .toList()) {
            key = key.without(param);
        }
        return names.variant(key);
    }

    private List<List<Row>> bySetting(List<Row> rows, String... swept) {
        return Groups.by(rows, row -> List.of(setting(row, swept), row.primary().unit()));
    }

    private List<Chart> sweeps(List<Row> family, String param, Function<Row, Metric> metric) {
        List<Row> numeric = family.stream()
                .filter(row -> !Double.isNaN(row.key().number(param)))
                .toList();
        return bySetting(numeric, param).stream()
                .flatMap(rows -> Groups.split(Groups.by(rows, CurveSections::curveName), Chart.MAX_SERIES).stream())
                .filter(lines -> lines.stream().anyMatch(line -> line.size() > 1))
                .map(lines -> sweep(lines, param, metric))
                .toList();
    }

    private Chart sweep(List<List<Row>> lines, String param, Function<Row, Metric> metric) {
        Map<String, List<Point>> points = new LinkedHashMap<>();
        lines.forEach(line -> points.put(curveName(line.getFirst()), curve(line, param, metric)));
        List<Row> rows = lines.stream().flatMap(List::stream).toList();
        Row first = rows.getFirst();
        boolean bytes = param.equals("size")
                && (report.run().environment().isPresent() || first.key().isFromCTool());
        return Chart.of(
                        ChartType.LINES,
                        RowNames.join(family(first) + " by " + param, setting(first, param)),
                        metric.apply(first).isPrimary() ? report.costCaption(rows) : report.caption(rows),
                        ReportedRun.axisTitle(metric.apply(first).unit(), first.higherIsBetter(metric.apply(first))),
                        Trace.coloured(points, report.bindings()))
                .along(bytes ? "size (bytes)" : param, List.of());
    }

    /** The rows' scores, from left to right. */
    List<Point> curve(List<Row> rows, String param) {
        return curve(rows, param, Row::primary);
    }

    private List<Point> curve(List<Row> rows, String param, Function<Row, Metric> metric) {
        return rows.stream()
                .map(row -> Point.of(
                        row.key().number(param),
                        metric.apply(row).isPrimary() ? report.costs().score(row) : Estimate.mean(metric.apply(row)),
                        metric.apply(row).unit()))
                .sorted(Comparator.comparingDouble(Point::at))
                .toList();
    }

    private Chart percentileChart(List<Row> variants) {
        Map<String, List<Point>> points = new LinkedHashMap<>();
        variants.forEach(row -> points.put(curveName(row), percentileCurve(row.primary())));
        Row first = variants.getFirst();
        List<Trace> traces = Trace.coloured(points, report.bindings());
        double last = traces.stream()
                .flatMap(trace -> trace.points().stream())
                .mapToDouble(Point::at)
                .max()
                .orElse(0);
        return Chart.of(
                        ChartType.LINES,
                        RowNames.join(family(first), setting(first)),
                        RowNames.join(samples(first.key()), report.device()),
                        ReportedRun.axisTitle(first),
                        traces)
                .along(
                        "percentile",
                        PERCENTS.stream()
                                .limit((long) last + 1)
                                .map(percent -> ("p" + percent).replace(".0", ""))
                                .toList());
    }

    private static String samples(RowKey key) {
        return RoundTrip.of(key)
                .map(trip -> switch (trip) {
                    case HALF -> "single operations, half a round trip";
                    case WHOLE -> "single operations, a whole round trip";
                    case UNKNOWN -> "single operations; half or whole round trip is unknown";
                })
                .orElse("sampled invocations of all forks");
    }

    private static List<Point> percentileCurve(Metric metric) {
        return IntStream.range(0, PERCENTS.size())
                .mapToObj(i -> Point.of(i, Estimate.point(metric.percentile(PERCENTS.get(i))), metric.unit()))
                .toList();
    }

    static List<Figure> figures(List<List<Chart>> frames) {
        int own = Math.min(frames.size(), MAX_FIGURES - 1);
        List<Chart> rest = frames.stream().skip(own).flatMap(List::stream).toList();
        return Stream.concat(frames.stream().limit(own), Stream.of(rest))
                .map(Figure::new)
                .toList();
    }
}
