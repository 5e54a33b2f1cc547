package dev.verbsbench.results;

import dev.verbsbench.results.internal.compare.Comparison;
import dev.verbsbench.results.internal.compare.Policy;
import dev.verbsbench.results.internal.model.Run;
import dev.verbsbench.results.internal.output.OverheadOutput;
import dev.verbsbench.results.internal.output.RunTables;
import dev.verbsbench.results.internal.output.SummaryOutput;
import dev.verbsbench.results.internal.read.Inputs;
import dev.verbsbench.results.internal.report.DerivedFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** A folder that a verbsbench run wrote, as it was when it was opened. */
public final class RunFolder {
    private final Path dir;
    private final Run run;

    private RunFolder(Path dir, Run run) {
        this.dir = dir;
        this.run = run;
    }

    /**
     * Reads environment.json and the results that it lists. The run may have failed, or may still be going.
     *
     * @throws BadInputException if this is not a run folder, or a file in it is damaged
     */
    public static RunFolder open(Path dir) {
        if (Files.isRegularFile(dir)) {
            throw new BadInputException(dir + ": this is a file, not a run folder");
        }
        return new RunFolder(dir, Inputs.read(dir));
    }

    /**
     * Writes the files that follow from the results, each atomically.
     *
     * @throws BadInputException if a file cannot be written
     */
    public void writeDerivedFiles() {
        DerivedFiles.write(dir, run, Optional.empty());
    }

    /**
     * Also compares the run with a baseline, by the default rules, and writes that as comparison.csv.
     *
     * @param baseline a run folder or a result file
     * @throws BadInputException if the baseline cannot be read, in which case the other files are still written
     */
    public void writeDerivedFiles(Path baseline) {
        Comparison comparison;
        try {
            comparison = Comparison.of(Inputs.read(baseline), run, Policy.DEFAULT);
        } catch (BadInputException e) {
            writeDerivedFiles();
            throw e;
        }
        DerivedFiles.write(dir, run, Optional.of(comparison));
    }

    /**
     * For a terminal of 100 columns, what a run ends on: its findings, the latency and bandwidth rows, the scores of rows that have no
     * ratio to C, any profiler's metrics, and {@link #overheadTable}.
     */
    public String briefTable() {
        return RunTables.brief(run);
    }

    /**
     * For a terminal: the primary scores, and the secondary metrics other than the paired ones. Where rows have a
     * {@code binding} parameter, the bindings stand side by side.
     */
    public String summaryTable() {
        return new SummaryOutput(run).compactTable();
    }

    /** For a terminal: what each binding adds to C, with verdicts if there are several JDKs. Empty if nothing was paired. */
    public String overheadTable() {
        return new OverheadOutput(run).table();
    }
}
