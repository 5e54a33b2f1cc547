package dev.verbsbench.results.internal.output;

import dev.verbsbench.results.internal.compare.Change;
import dev.verbsbench.results.internal.compare.Effect;
import dev.verbsbench.results.internal.compare.JdkVerdicts;
import dev.verbsbench.results.internal.model.Groups;
import dev.verbsbench.results.internal.model.Metric;
import dev.verbsbench.results.internal.model.Run;
import dev.verbsbench.results.internal.stats.Flag;
import dev.verbsbench.results.internal.stats.Overhead;
import dev.verbsbench.results.internal.stats.PairedTimes;
import dev.verbsbench.results.internal.table.NumberText;
import dev.verbsbench.results.internal.table.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** The lines beneath the overhead table: its legend, and what its figures leave out. */
final class OverheadNotes {
    private final Run run;
    private final List<Overhead> shown;
    private final LineNames names;

    OverheadNotes(Run run, List<Overhead> shown, LineNames names) {
        this.run = run;
        this.shown = shown;
        this.names = names;
    }

    static boolean allocates(Overhead overhead) {
        return overhead.maxBytesPerOp() >= Effect.noiseFloor("B/op")
                || overhead.bytesPerOp() >= Effect.noiseFloor("B/op");
    }

    List<String> all(JdkVerdicts verdicts) {
        List<String> notes = new ArrayList<>(legend());
        if (!verdicts.changes().isEmpty()) {
            notes.add("Ratio against JDK " + verdicts.baselineJdk()
                    + " (5% threshold, Holm): R REGRESSED, I IMPROVED, = EQUIVALENT, ? undecided.");
        } else if (run.jdks().size() > 1) {
            notes.add("No verdicts: the baseline JDK " + verdicts.baselineJdk() + " has none of these rows.");
        }
        if (verdicts.changes().values().stream().anyMatch(Change::needsConfirming)) {
            notes.add("Caution: " + Change.CONFIRM + ".");
        }
        notes.addAll(slowModes());
        notes.addAll(disturbedForks());
        notes.addAll(flags());
        notes.addAll(Notes.uncounted(run));
        notes.addAll(Notes.devices(List.of(run)));
        return notes;
    }

    private List<String> legend() {
        List<String> parts = new ArrayList<>();
        if (shown.stream().anyMatch(overhead -> overhead.ratio().hasInterval())) {
            parts.add("+-%: the ratio's 95% interval.");
        }
        if (shown.stream().anyMatch(overhead -> overhead.instructions().isPresent())) {
            parts.add("instr: instructions added.");
        }
        if (shown.stream().anyMatch(OverheadNotes::allocates)) {
            parts.add("*: allocates; see overhead.csv.");
        }
        if (shown.stream().anyMatch(overhead -> !overhead.ratio().hasInterval())) {
            parts.add("A ratio without +-% has too few forks for an interval.");
        }
        return parts.isEmpty() ? List.of() : List.of(String.join(" ", parts));
    }

    private List<String> slowModes() {
        List<Overhead> slow = shown.stream()
                .filter(overhead -> overhead.slowMode().isPresent())
                .toList();
        if (slow.isEmpty()) {
            return List.of();
        }
        Overhead costliest = slow.stream()
                .max(Comparator.comparingDouble(overhead -> share(overhead) * excess(overhead)))
                .orElseThrow();
        PairedTimes times = costliest.slowMode().orElseThrow();
        String example = name(costliest) + ", " + times.slowForks() + " of " + undisturbed(times)
                + " forks at a ratio of " + NumberText.ratio(times.slowRatio()) + ".";
        return slow.size() == 1
                ? List.of("Slow mode: " + example)
                : List.of(
                        "Slow modes in " + slow.size() + " of " + shown.size() + " rows: "
                                + percentRange(slow, OverheadNotes::share) + " of forks, "
                                + percentRange(slow, OverheadNotes::excess) + " slower; see overhead.csv.",
                        "The costliest: " + example);
    }

    private static int undisturbed(PairedTimes times) {
        return times.forks() - times.disturbedForks();
    }

    private static double share(Overhead overhead) {
        PairedTimes times = overhead.slowMode().orElseThrow();
        return (double) times.slowForks() / undisturbed(times);
    }

    private static double excess(Overhead overhead) {
        return overhead.slowMode().orElseThrow().slowRatio() / overhead.ratio().value() - 1;
    }

    private static String percentRange(List<Overhead> overheads, ToDoubleFunction<Overhead> fraction) {
        var range = overheads.stream().mapToDouble(fraction).summaryStatistics();
        String low = NumberText.fixed(100 * range.getMin(), 0) + "%";
        String high = NumberText.fixed(100 * range.getMax(), 0) + "%";
        return low.equals(high) ? low : low + " to " + high;
    }

    /** The bindings of a line share their forks, so each line counts once. */
    private List<String> disturbedForks() {
        List<PairedTimes> lines = Groups.by(shown, Overhead::line).stream()
                .flatMap(line -> line.stream()
                        .flatMap(overhead -> overhead.times().stream())
                        .max(Comparator.comparingInt(PairedTimes::forks).thenComparingInt(PairedTimes::disturbedForks))
                        .stream())
                .toList();
        int disturbed = lines.stream().mapToInt(PairedTimes::disturbedForks).sum();
        int forks = lines.stream().mapToInt(PairedTimes::forks).sum();
        return disturbed == 0
                ? List.of()
                : List.of("Disturbed forks, left out because C itself was slow: " + disturbed + " of " + forks + ".");
    }

    private List<String> flags() {
        List<String> notes = new ArrayList<>();
        for (Flag flag : Flag.values()) {
            List<Overhead> flagged = shown.stream()
                    .filter(overhead -> Flag.of(
                                    overhead.row(),
                                    overhead.row().metric(Metric.PAIRED_RATIO).orElseThrow())
                            .contains(flag))
                    .toList();
            if (!flagged.isEmpty()) {
                String others = flagged.size() > 1 ? " and " + (flagged.size() - 1) + " more" : "";
                notes.add(flag.label() + " in " + name(flagged.getFirst()) + others + ": " + flag.meaning() + ".");
            }
        }
        return notes;
    }

    private String name(Overhead overhead) {
        return Text.join(
                " ",
                names.name().apply(overhead.key().withoutBinding()),
                overhead.key().binding(),
                overhead.key().pair().ranks(),
                run.jdks().size() > 1 ? "on JDK " + overhead.key().jdk() : "");
    }
}
