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
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.commons.math3.stat.descriptive.rank.Median;

/** What each binding adds to C: overhead.csv, and the matrix of primitive by binding by JDK. */
public final class OverheadOutput {
    private static final String C = "c";

    /** One line of the matrix: a primitive on one JDK, with its bindings. */
    private record Line(RowKey key, String device, Map<String, Overhead> bindings) {}

    private final Run run;
    private final List<Overhead> overheads;
    private final JdkVerdicts verdicts;

    public OverheadOutput(Run run) {
        this.run = run;
        this.overheads = Overhead.of(run);
        this.verdicts = JdkVerdicts.of(run);
    }

    public String csv() {
        return sheet().csv(overheads);
    }

    public String json() {
        return Sheet.json(sheet().objects(overheads));
    }

    /** Empty if nothing was paired. */
    public String table() {
        return overheads.isEmpty() ? "" : fitted() + Notes.plain(notes());
    }

    public String markdown() {
        return overheads.isEmpty()
                ? ""
                : withFigures(new Table<>(lines()).key(Line::key)).markdown() + Notes.markdown(notes());
    }

    private Sheet<Overhead> sheet() {
        return new Sheet<Overhead>()
                .pairs(overhead -> overhead.row().key())
                .text("benchmark", overhead -> overhead.row().key().benchmark())
                .text("params", overhead -> overhead.row().key().paramsText())
                .text("binding", overhead -> overhead.row().key().binding())
                .text("jdk", overhead -> overhead.row().key().jdk())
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
                .number("forks", overhead -> Numbers.known(overhead.forks()))
                .text("mode", overhead -> overhead.row().key().mode().label())
                .number(
                        "threads",
                        overhead -> Numbers.known(overhead.row().key().threads()))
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
    }

    private Optional<Change> change(Overhead overhead) {
        return verdicts.of(overhead.row());
    }

    private Estimate jdkRatio(Overhead overhead) {
        return change(overhead).map(Change::ratio).orElse(Estimate.NONE);
    }

    private List<Line> lines() {
        Map<List<Object>, Map<String, Line>> primitives = new LinkedHashMap<>();
        for (Overhead overhead : overheads) {
            RowKey key = overhead.row().key().withoutBinding();
            String device = overhead.row().device();
            primitives
                    .computeIfAbsent(List.of(key.withJdk(""), device), _ -> new LinkedHashMap<>())
                    .computeIfAbsent(key.jdk(), _ -> new Line(key, device, new HashMap<>()))
                    .bindings()
                    .put(overhead.row().key().binding(), overhead);
        }
        Comparator<Line> baselineFirst =
                Comparator.comparing(line -> !line.key().jdk().equals(verdicts.baselineJdk()));
        return primitives.values().stream()
                .flatMap(jdks -> jdks.values().stream().sorted(baselineFirst))
                .toList();
    }

    /** Where whole lines would be too wide, the benchmark and its parameters share the room that the figures leave. */
    private String fitted() {
        List<Line> lines = lines();
        String flat = withFigures(new Table<>(lines).key(Line::key)).plain();
        if (Table.fitsTerminal(flat)) {
            return flat;
        }
        Function<RowKey, String> name = Table.namesWithParams(lines.stream().map(Line::key));
        return withFigures(new Table<>(lines).modeAndThreads(Line::key)).plainNamed(line -> name.apply(line.key()));
    }

    private Table<Line> withFigures(Table<Line> table) {
        table.varying("jdk", line -> line.key().jdk())
                .varying("device", Line::device)
                .right(
                        "C ns",
                        line -> Numbers.significant(
                                new Median()
                                        .evaluate(line.bindings().values().stream()
                                                .mapToDouble(Overhead::cNsPerOp)
                                                .toArray()),
                                3));
        for (String binding : bindings()) {
            table.right(
                    binding.isEmpty() ? "overhead" : binding,
                    line -> Optional.ofNullable(line.bindings().get(binding))
                            .map(this::cell)
                            .orElse("-"));
        }
        return table;
    }

    /** C against itself is a check of the instrument, and earns a column only when it is all there is. */
    private List<String> bindings() {
        List<String> bindings = overheads.stream()
                .map(overhead -> overhead.row().key().binding())
                .distinct()
                .sorted(RowKey.BINDING_ORDER)
                .toList();
        return bindings.size() == 1
                ? bindings
                : bindings.stream().filter(binding -> !binding.equals(C)).toList();
    }

    private String cell(Overhead overhead) {
        double added = overhead.overheadNs().value();
        String ratio = Numbers.significant(overhead.ratio().value(), 3);
        String cell = Numbers.signed(Numbers.fixed(added, Math.abs(added) < 99.95 ? 1 : 0)) + " "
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
