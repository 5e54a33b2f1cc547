package dev.verbsbench.results.internal.output;

import dev.verbsbench.results.internal.compare.Change;
import dev.verbsbench.results.internal.compare.JdkVerdicts;
import dev.verbsbench.results.internal.model.Metric;
import dev.verbsbench.results.internal.model.Run;
import dev.verbsbench.results.internal.stats.Estimate;
import dev.verbsbench.results.internal.stats.Instructions;
import dev.verbsbench.results.internal.stats.Overhead;
import dev.verbsbench.results.internal.stats.PairedTimes;
import dev.verbsbench.results.internal.table.NumberText;
import dev.verbsbench.results.internal.table.Table;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;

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
        return overheads.isEmpty() ? "" : new OverheadTable(run, overheads, verdicts).plain();
    }

    public String markdown() {
        return overheads.isEmpty() ? "" : new OverheadTable(run, overheads, verdicts).markdown();
    }

    private Table<Overhead> data() {
        Table<Overhead> table = new Table<>(overheads)
                .text("benchmark", overhead -> overhead.key().benchmark())
                .text("params", overhead -> overhead.key().paramsText())
                .text("binding", overhead -> overhead.key().binding())
                .text("jdk", overhead -> overhead.key().jdk())
                .text("device", overhead -> overhead.row().device())
                .number(
                        "ns_per_op",
                        overhead -> time(overhead, Metric.PAIRED_BINDING, overhead.nsPerOp())
                                .value())
                .number(
                        "c_ns_per_op",
                        overhead -> time(overhead, Metric.PAIRED_C, Estimate.point(overhead.cNsPerOp()))
                                .value())
                .number("overhead_ns", overhead -> added(overhead).value())
                .number("ratio", overhead -> overhead.ratio().value())
                .number("ratio_low", overhead -> overhead.ratio().low())
                .number("ratio_high", overhead -> overhead.ratio().high())
                .number("bytes_per_op", Overhead::bytesPerOp)
                .number("overhead_low", overhead -> added(overhead).low())
                .number("overhead_high", overhead -> added(overhead).high())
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
        return RowColumns.withRanks(table, Overhead::key)
                .number(
                        "instructions",
                        overhead -> overhead.instructions()
                                .map(Instructions::binding)
                                .orElse(Double.NaN))
                .number(
                        "c_instructions",
                        overhead ->
                                overhead.instructions().map(Instructions::twin).orElse(Double.NaN))
                .number("disturbed_forks", ofTimes(PairedTimes::disturbedForks))
                .number("slow_forks", ofTimes(PairedTimes::slowForks))
                .number("slow_ratio", ofTimes(PairedTimes::slowRatio));
    }

    private static ToDoubleFunction<Overhead> ofTimes(ToDoubleFunction<PairedTimes> figure) {
        return overhead -> overhead.times().map(figure::applyAsDouble).orElse(Double.NaN);
    }

    private static Estimate added(Overhead overhead) {
        return time(overhead, Metric.PAIRED_OVERHEAD, overhead.overheadNs());
    }

    /** A row of an earlier pairing method keeps the cells that its release wrote, which are its own means over forks. */
    private static Estimate time(Overhead overhead, String metric, Estimate ofLine) {
        return overhead.row().sharesForks()
                ? ofLine
                : overhead.row()
                        .metric(metric)
                        .flatMap(time -> time.in("ns/op"))
                        .map(Estimate::mean)
                        .orElse(Estimate.NONE);
    }

    private Optional<Change> change(Overhead overhead) {
        return verdicts.of(overhead.row());
    }

    private Estimate jdkRatio(Overhead overhead) {
        return change(overhead).map(Change::ratio).orElse(Estimate.NONE);
    }
}
