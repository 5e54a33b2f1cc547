package dev.verbsbench.results.internal.report;

import dev.verbsbench.results.Verdict;
import dev.verbsbench.results.internal.compare.Effect;
import dev.verbsbench.results.internal.model.RowKey;
import dev.verbsbench.results.internal.output.Numbers;
import dev.verbsbench.results.internal.report.Chart.Kind;
import dev.verbsbench.results.internal.report.Chart.Point;
import dev.verbsbench.results.internal.report.Chart.Trace;
import dev.verbsbench.results.internal.report.Page.Figure;
import dev.verbsbench.results.internal.report.Page.Section;
import dev.verbsbench.results.internal.report.Table.Cell;
import dev.verbsbench.results.internal.stats.Estimate;
import dev.verbsbench.results.internal.stats.Overhead;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.commons.math3.stat.descriptive.rank.Median;

/** What each binding adds to C, by primitive and JDK. */
final class OverheadSection {
    private static final String C = "c";

    /** The round trip through both data-path verbs is the primitive that the project's targets are set on. */
    private static final String HEADLINE = "PostPoll.";

    private final Subject subject;
    private final List<Overhead> overheads;
    private final List<String> jdks;

    private OverheadSection(Subject subject) {
        this.subject = subject;
        this.jdks = Subject.jdks(subject.run());
        this.overheads = subject.rows().stream()
                .sorted(Comparator.comparing(row -> !row.key().shortName().startsWith(HEADLINE)))
                .flatMap(row -> Overhead.of(row).stream())
                .toList();
    }

    static Section of(Subject subject) {
        return new OverheadSection(subject).section();
    }

    private Section section() {
        List<List<Overhead>> primitives = Groups.by(overheads, OverheadSection::primitive);
        return new Section(
                "overhead",
                "Binding overhead",
                List.of(
                        "What each binding adds to the same loop in C. Every fork alternates the two, so both meet the same machine. "
                                + (hasIntervals()
                                        ? "In the table, a grey cell cannot be told from C by either of its intervals."
                                        : "One fork gives no intervals, so do not rank close figures; run with -f 5.")),
                List.of(new Figure(primitives.stream().map(this::chart).toList())),
                List.of(matrix(primitives)));
    }

    private boolean hasIntervals() {
        return overheads.stream().anyMatch(overhead -> overhead.overheadNs().hasInterval());
    }

    private static RowKey primitive(Overhead overhead) {
        return overhead.row().key().withoutBinding().withJdk("");
    }

    private static String binding(Overhead overhead) {
        return overhead.row().key().binding();
    }

    /** C against itself only checks the instrument, so it comes last. */
    private static List<String> bindings(List<Overhead> overheads) {
        return overheads.stream()
                .map(OverheadSection::binding)
                .distinct()
                .sorted(Comparator.comparing((String binding) -> binding.equals(C))
                        .thenComparing(RowKey.BINDING_ORDER))
                .toList();
    }

    private List<List<Overhead>> byJdk(List<Overhead> primitive) {
        return Groups.by(primitive, overhead -> overhead.row().key().jdk()).stream()
                .sorted(Comparator.comparingInt(
                        line -> jdks.indexOf(line.getFirst().row().key().jdk())))
                .toList();
    }

    private Chart chart(List<Overhead> primitive) {
        List<String> all = bindings(primitive);
        List<String> bindings = all.size() > 1 && all.getLast().equals(C) ? all.subList(0, all.size() - 1) : all;
        List<Trace> traces =
                byJdk(primitive).stream().map(line -> trace(line, bindings)).toList();
        String cost = Digits.plain(cNanoseconds(primitive));
        return Chart.of(
                        Kind.BARS,
                        subject.names().full(primitive(primitive.getFirst())),
                        Names.join(
                                cost.isEmpty() ? "" : "C itself takes " + cost + " ns/op",
                                subject.caption(
                                        primitive.stream().map(Overhead::row).toList())),
                        "ns/op added to C (lower is better)",
                        traces)
                .along("", bindings.stream().map(OverheadSection::heading).toList());
    }

    private Trace trace(List<Overhead> line, List<String> bindings) {
        String jdk = line.getFirst().row().key().jdk();
        List<Point> points = line.stream()
                .filter(overhead -> bindings.contains(binding(overhead)))
                .map(overhead -> Point.of(
                        bindings.indexOf(binding(overhead)),
                        overhead.overheadNs(),
                        Names.join(
                                added(overhead.overheadNs().value()) + " ns",
                                times(overhead.ratio().value()) + "×"),
                        String.join(
                                "\n",
                                Digits.withInterval(overhead.overheadNs(), "ns/op"),
                                ratio(overhead),
                                allocation(overhead))))
                .toList();
        return new Trace(jdk.isEmpty() ? "" : "JDK " + jdk, "series-" + jdks.indexOf(jdk) % Chart.MAX_SERIES, points);
    }

    private Table matrix(List<List<Overhead>> primitives) {
        List<String> bindings = bindings(overheads);
        List<List<Cell>> lines = new ArrayList<>();
        for (List<Overhead> line : primitives.stream()
                .flatMap(primitive -> byJdk(primitive).stream())
                .toList()) {
            double cost = cNanoseconds(line);
            List<Cell> cells = new ArrayList<>(subject.names()
                    .cells(
                            line.getFirst().row().key().withoutBinding(),
                            Cell.number(cost, Digits.plain(cost) + " ns")));
            for (String binding : bindings) {
                cells.add(line.stream()
                        .filter(overhead -> binding(overhead).equals(binding))
                        .findFirst()
                        .map(this::cell)
                        .orElse(Cell.EMPTY));
            }
            lines.add(cells);
        }
        List<String> headings = new ArrayList<>(Names.headings("C itself"));
        bindings.forEach(binding -> headings.add(heading(binding)));
        return Table.of(
                "Nanoseconds added per operation, ratio to C and any bytes allocated"
                        + (hasIntervals() ? ", with 95% intervals" : ""),
                headings,
                lines);
    }

    private static String heading(String binding) {
        return switch (binding) {
            case C -> "C against C";
            case "" -> "overhead";
            default -> binding;
        };
    }

    /** Each binding timed its own C twin; the terminal's table shows the same median. */
    private static double cNanoseconds(List<Overhead> overheads) {
        return new Median()
                .evaluate(overheads.stream().mapToDouble(Overhead::cNsPerOp).toArray());
    }

    private Cell cell(Overhead overhead) {
        String verdict = subject.jdkVerdicts()
                .of(overhead.row())
                .filter(change -> change.verdict() == Verdict.REGRESSED || change.verdict() == Verdict.IMPROVED)
                .map(change -> ChangeSections.word(change.verdict()) + " vs " + change.baseJdk())
                .orElse("");
        Estimate added = overhead.overheadNs();
        // A change in the machine's speed between forks widens the difference's interval, and not the ratio's.
        Estimate ratio = overhead.ratio();
        boolean likeC = added.low() <= 0 && added.high() >= 0 && ratio.low() <= 1 && ratio.high() >= 1;
        String margin = added.hasInterval() ? " ± " + margin(added) : "";
        return Cell.number(added.value(), added(added.value()) + margin, ratio(overhead), allocation(overhead), verdict)
                .with(likeC ? Tone.QUIET : heat(overhead.ratio().value()));
    }

    private static Tone heat(double ratio) {
        if (ratio >= 3) {
            return Tone.HEAT_3;
        }
        if (ratio >= 1.5) {
            return Tone.HEAT_2;
        }
        return ratio >= 1.1 ? Tone.HEAT_1 : Tone.HEAT_0;
    }

    private static int decimals(double value) {
        if (Math.abs(value) < 10) {
            return 2;
        }
        return Math.abs(value) < 100 ? 1 : 0;
    }

    /** Never rounded to zero, which would claim an exact figure. */
    private static String margin(Estimate added) {
        String margin = Digits.fixed(added.halfWidth(), decimals(added.value()));
        return margin.matches("[0.]+") ? Numbers.significant(added.halfWidth(), 1) : margin;
    }

    private static String times(double ratio) {
        return Digits.fixed(ratio, decimals(ratio));
    }

    private static String added(double nanoseconds) {
        return Digits.signed(Digits.fixed(nanoseconds, decimals(nanoseconds)));
    }

    private static String ratio(Overhead overhead) {
        Estimate ratio = overhead.ratio();
        return times(ratio.value()) + "×"
                + (ratio.hasInterval() ? " (" + times(ratio.low()) + "–" + times(ratio.high()) + ")" : "");
    }

    /** One fork that allocates is worth knowing of, even where the mean hides it. */
    private static String allocation(Overhead overhead) {
        double floor = Effect.noiseFloor("B/op");
        double mean = overhead.bytesPerOp();
        double most = overhead.maxBytesPerOp();
        if (most >= floor && most > 1.1 * mean) {
            return "up to " + Digits.plain(most) + " B/op";
        }
        return mean >= floor ? Digits.plain(mean) + " B/op" : "";
    }
}
