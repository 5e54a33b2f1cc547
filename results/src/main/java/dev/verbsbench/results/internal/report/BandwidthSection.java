package dev.verbsbench.results.internal.report;

import dev.verbsbench.results.internal.model.Metric;
import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.output.Notes;
import dev.verbsbench.results.internal.report.Page.Section;
import dev.verbsbench.results.internal.report.Table.Cell;
import dev.verbsbench.results.internal.stats.Estimate;
import java.util.List;
import java.util.Optional;

/** Bandwidth against the message size, and each row's bandwidth, message rate and CPU use. */
final class BandwidthSection {
    private BandwidthSection() {}

    static Section of(Subject subject) {
        List<Row> rows = subject.rows().stream()
                .filter(row -> row.bandwidth().isPresent())
                .toList();
        List<List<Cell>> cells = rows.stream()
                .map(row -> subject.names()
                        .cells(
                                row.key(),
                                Digits.cell(Estimate.mean(row.bandwidth().orElseThrow())),
                                cell(row.metric(Metric.BANDWIDTH_MIB)),
                                cell(row.rate()),
                                cell(row.metric(Metric.CPU))))
                .toList();
        return new Section(
                "bandwidth",
                "Bandwidth",
                Notes.bandwidth(rows),
                new CurveSections(subject)
                        .againstSize(rows, row -> row.bandwidth().orElseThrow()),
                List.of(Table.of(
                        "Bandwidth and message rate",
                        Names.headings("Gbit/s", "MiB/s", "Messages/s", "CPU, % of one core"),
                        cells)));
    }

    private static Cell cell(Optional<Metric> metric) {
        return Digits.cell(metric.map(Metric::mean).orElse(Double.NaN));
    }
}
