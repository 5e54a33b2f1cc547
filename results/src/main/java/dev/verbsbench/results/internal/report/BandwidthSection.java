package dev.verbsbench.results.internal.report;

import dev.verbsbench.results.internal.model.Metric;
import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.output.Notes;
import dev.verbsbench.results.internal.report.Page.Section;
import dev.verbsbench.results.internal.stats.Estimate;
import dev.verbsbench.results.internal.table.Grid;
import java.util.List;
import java.util.stream.Stream;

/** Bandwidth against the message size, and each row's bandwidth, message rate and CPU use. */
final class BandwidthSection {
    private BandwidthSection() {}

    static Section of(ReportedRun report) {
        List<Row> rows = report.rows().stream()
                .filter(row -> row.bandwidth().isPresent())
                .toList();
        Grid table = report.names()
                .table(rows, Row::key)
                .column(
                        "Gbit/s",
                        row -> HtmlNumbers.cell(Estimate.mean(row.bandwidth().orElseThrow())))
                .column("MiB/s", row -> HtmlNumbers.cell(row.mean(Metric.BANDWIDTH_MIB)))
                .column("Messages/s", row -> HtmlNumbers.cell(row.mean(Metric.RATE)))
                .column("CPU, % of one core", row -> HtmlNumbers.cell(row.mean(Metric.CPU)))
                .grid("Bandwidth and message rate");
        List<Page.Figure> figures = new CurveSections(report)
                .againstSize(rows, row -> row.bandwidth().orElseThrow());
        return new Section(
                "bandwidth",
                "Bandwidth",
                Stream.concat(Notes.bandwidth(rows).stream(), Notes.ownForks(rows).stream())
                        .toList(),
                figures,
                List.of(table));
    }
}
