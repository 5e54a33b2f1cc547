package dev.verbsbench.results.internal.output;

import dev.verbsbench.results.Verdict;
import dev.verbsbench.results.internal.compare.Change;
import dev.verbsbench.results.internal.compare.Effect;
import dev.verbsbench.results.internal.compare.JdkVerdicts;
import dev.verbsbench.results.internal.compare.Thresholds;
import dev.verbsbench.results.internal.model.RowKey;
import dev.verbsbench.results.internal.model.Run;
import dev.verbsbench.results.internal.stats.Estimate;
import dev.verbsbench.results.internal.stats.Overhead;
import dev.verbsbench.results.internal.stats.OverheadLine;
import dev.verbsbench.results.internal.table.Grid;
import dev.verbsbench.results.internal.table.NumberText;
import dev.verbsbench.results.internal.table.Table;
import dev.verbsbench.results.internal.table.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** What each binding adds to C: overhead.csv, and the matrix of benchmark by binding by JDK. */
public final class OverheadOutput {

    private final Run run;
    private final List<Overhead> overheads;
    private final JdkVerdicts verdicts;

    public OverheadOutput(Run run) {
        this.run = run;
        this.overheads = Overhead.of(run.rows());
        this.verdicts = JdkVerdicts.of(run);
    }

    public String csv() {
        return data().csv();
    }

    public String json() {
        return data().json();
    }

    /** Empty if nothing was paired. */
    public String table() {
        return overheads.isEmpty() ? "" : fitted() + Text.lines(notes());
    }

    public String markdown() {
        return overheads.isEmpty()
                ? ""
                : withFigures(RowColumns.brief(lines(), OverheadLine::key)).markdown() + Text.bullets(notes());
    }

    private Table<Overhead> data() {
        Table<Overhead> table = new Table<>(overheads)
                .text("benchmark", overhead -> overhead.key().benchmark())
                .text("params", overhead -> overhead.key().paramsText())
                .text("binding", overhead -> overhead.key().binding())
                .text("jdk", overhead -> overhead.key().jdk())
                .text("device", overhead -> overhead.row().device())
                .number("ns_per_op", Overhead::nsPerOp)
                .number("c_ns_per_op", Overhead::cNsPerOp)
                .number("overhead_ns", overhead -> overhead.overheadNs().value())
                .number("ratio", overhead -> overhead.ratio().value())
                .number("ratio_low", overhead -> overhead.ratio().low())
                .number("ratio_high", overhead -> overhead.ratio().high())
                .number("bytes_per_op", Overhead::bytesPerOp)
                .number("overhead_low", overhead -> overhead.overheadNs().low())
                .number("overhead_high", overhead -> overhead.overheadNs().high())
                .number("bytes_per_op_max", Overhead::maxBytesPerOp)
                .number("forks", overhead -> NumberText.known(overhead.forks()))
                .text("mode", overhead -> overhead.key().mode().label())
                .number("threads", overhead -> NumberText.known(overhead.key().threads()))
                .text(
                        "baseline_jdk",
                        overhead -> change(overhead).map(Change::baseJdk).orElse(""))
                .number("jdk_ratio", overhead -> jdkRatio(overhead).value())
                .number("jdk_ratio_low", overhead -> jdkRatio(overhead).low())
                .number("jdk_ratio_high", overhead -> jdkRatio(overhead).high())
                .number(
                        "p_adjusted",
                        overhead -> change(overhead).map(Change::pAdjusted).orElse(Double.NaN))
                .text(
                        "verdict",
                        overhead -> change(overhead)
                                .map(change -> change.verdict().name())
                                .orElse(""));
        return RowColumns.withRanks(table, Overhead::key);
    }

    private Optional<Change> change(Overhead overhead) {
        return verdicts.of(overhead.row());
    }

    private Estimate jdkRatio(Overhead overhead) {
        return change(overhead).map(Change::ratio).orElse(Estimate.NONE);
    }

    private List<OverheadLine> lines() {
        return OverheadLine.of(overheads, run.jdksFromBaseline());
    }

    /** Where whole lines would be too wide, the benchmark and its parameters share the room that the figures leave. */
    private String fitted() {
        List<OverheadLine> lines = lines();
        String flat = withFigures(RowColumns.brief(lines, OverheadLine::key)).plain();
        if (Grid.fitsTerminal(flat)) {
            return flat;
        }
        Function<RowKey, String> name =
                RowColumns.namesWithParams(lines.stream().map(OverheadLine::key));
        return withFigures(RowColumns.withSettings(new Table<>(lines), OverheadLine::key))
                .grid("")
                .withMargin("benchmark", lines.stream().map(OverheadLine::key).map(name));
    }

    private Table<OverheadLine> withFigures(Table<OverheadLine> table) {
        table.varying("jdk", line -> line.key().jdk())
                .varying("device", OverheadLine::device)
                .number("C ns", 3, OverheadLine::cNsPerOp);
        for (String binding : OverheadLine.withoutTwin(OverheadLine.columns(overheads, run.bindings()))) {
            String title = binding.isEmpty() ? "overhead" : binding;
            table.right(title, line -> line.in(binding).map(this::cell).orElse("-"));
        }
        return table;
    }

    private String cell(Overhead overhead) {
        double added = overhead.overheadNs().value();
        String ratio = NumberText.significant(overhead.ratio().value(), 3);
        String cell = NumberText.signed(NumberText.fixed(added, Math.abs(added) < 99.95 ? 1 : 0)) + " "
                + (isLoose(overhead) ? "~" : "") + ratio + "x" + (allocates(overhead) ? "*" : "");
        return verdicts.changes().isEmpty()
                ? cell
                : cell + " "
                        + change(overhead).map(change -> mark(change.verdict())).orElse(" ");
    }

    private static String mark(Verdict verdict) {
        return switch (verdict) {
            case REGRESSED -> "R";
            case IMPROVED -> "I";
            case EQUIVALENT -> "=";
            default -> "?";
        };
    }

    private static boolean isLoose(Overhead overhead) {
        return !overhead.ratio().hasInterval()
                || overhead.ratio().halfWidth()
                        > Thresholds.DEFAULT.overall() * overhead.ratio().value();
    }

    private static boolean allocates(Overhead overhead) {
        return overhead.maxBytesPerOp() >= Effect.noiseFloor("B/op")
                || overhead.bytesPerOp() >= Effect.noiseFloor("B/op");
    }

    private List<String> notes() {
        List<String> notes = new ArrayList<>(Notes.devices(List.of(run)));
        notes.add("Each cell: ns per op added to C, and the ratio to C, measured side by side in each fork.");
        if (overheads.stream().anyMatch(OverheadOutput::isLoose)) {
            notes.add("A ~ marks a ratio with no 95% interval, or one wider than +-5%; more forks narrow it.");
        }
        if (overheads.stream().anyMatch(OverheadOutput::allocates)) {
            notes.add("A * marks a binding that allocates; overhead.csv has the bytes per op.");
        }
        if (!verdicts.changes().isEmpty()) {
            notes.add("Ratio against JDK " + verdicts.baselineJdk()
                    + " (5% threshold, Holm): R REGRESSED, I IMPROVED, = EQUIVALENT, ? too few forks to tell.");
        } else if (run.jdks().size() > 1) {
            notes.add("No verdicts: the baseline JDK " + verdicts.baselineJdk() + " has none of these rows.");
        }
        if (verdicts.changes().values().stream().anyMatch(Change::needsConfirming)) {
            notes.add("Caution: " + Change.CONFIRM + ".");
        }
        return notes;
    }
}
