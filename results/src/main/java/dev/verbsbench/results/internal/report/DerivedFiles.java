package dev.verbsbench.results.internal.report;

import dev.verbsbench.results.internal.compare.Comparison;
import dev.verbsbench.results.internal.io.AtomicFile;
import dev.verbsbench.results.internal.model.Run;
import dev.verbsbench.results.internal.output.ComparisonOutput;
import dev.verbsbench.results.internal.output.OverheadOutput;
import dev.verbsbench.results.internal.output.SummaryOutput;
import java.nio.file.Path;
import java.util.Optional;

/** Writes the files of a run folder that follow from its results, each atomically. */
public final class DerivedFiles {
    private DerivedFiles() {}

    public static void write(Path dir, Run run, Optional<Comparison> comparison) {
        AtomicFile.write(dir.resolve("summary.csv"), new SummaryOutput(run).csv());
        AtomicFile.write(dir.resolve("overhead.csv"), new OverheadOutput(run).csv());
        comparison.ifPresent(
                judged -> AtomicFile.write(dir.resolve("comparison.csv"), new ComparisonOutput(judged).csv()));
        AtomicFile.write(dir.resolve("report.html"), Report.html(run, comparison));
    }
}
