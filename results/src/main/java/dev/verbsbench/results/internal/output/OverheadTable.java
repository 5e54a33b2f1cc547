package dev.verbsbench.results.internal.output;

import dev.verbsbench.results.internal.compare.Change;
import dev.verbsbench.results.internal.compare.JdkVerdicts;
import dev.verbsbench.results.internal.model.Run;
import dev.verbsbench.results.internal.stats.Estimate;
import dev.verbsbench.results.internal.stats.Overhead;
import dev.verbsbench.results.internal.stats.OverheadLine;
import dev.verbsbench.results.internal.table.Grid;
import dev.verbsbench.results.internal.table.NumberText;
import dev.verbsbench.results.internal.table.Table;
import dev.verbsbench.results.internal.table.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What each binding adds to C, for people: a line for each benchmark and JDK, and columns for each binding. */
final class OverheadTable {
    /** More never fit a terminal. */
    private static final int MAX_BINDINGS_ACROSS = 6;

    private static final String MARGIN_TITLE = "benchmark";

    private final Run run;
    private final List<OverheadLine> lines;
    private final List<String> bindings;
    private final JdkVerdicts verdicts;

    OverheadTable(Run run, List<Overhead> overheads, JdkVerdicts verdicts) {
        this.run = run;
        this.lines = OverheadLine.of(overheads, run.jdksFromBaseline());
        this.bindings = OverheadLine.withoutTwin(OverheadLine.columns(overheads, run.bindings()));
        this.verdicts = verdicts;
    }

    /** The layout with the fewest lines that fits a terminal, and of those the one with the longest names. */
    String plain() {
        List<LineNames> choices =
                LineNames.choices(lines.stream().map(OverheadLine::key).toList());
        List<String> layouts = new ArrayList<>();
        for (LineNames names : choices) {
            for (int across = Math.min(bindings.size(), MAX_BINDINGS_ACROSS); across > 0; across--) {
                layouts.add(blocks(names, across) + Text.wrapped(names.note()));
            }
        }
        String table = layouts.stream()
                .filter(OverheadTable::fits)
                .min(Comparator.comparingLong(layout -> layout.lines().count()))
                .orElse(layouts.getLast());
        return Text.wrapped(List.of(title())) + table + Text.wrapped(notes(choices.getLast()));
    }

    /** A margin that is too narrow for its own title would hold no name either. */
    private static boolean fits(String layout) {
        return Grid.fitsTerminal(layout) && layout.lines().noneMatch(MARGIN_TITLE::equals);
    }

    String markdown() {
        Table<OverheadLine> table = withTwin(RowColumns.brief(lines, OverheadLine::key));
        for (String binding : bindings) {
            table.right(
                    heading(binding),
                    line -> line.in(binding).map(this::inWords).orElse("-"));
        }
        LineNames names = LineNames.choices(
                        lines.stream().map(OverheadLine::key).toList())
                .getFirst();
        return Text.markdown(title()) + "\n\n" + table.markdown() + Text.bullets(notes(names));
    }

    private String title() {
        String place = Notes.place(
                lines.stream().map(line -> line.overheads().getFirst().row()).toList());
        return Text.join(" ", "What each binding adds to C, per op.", place);
    }

    private List<String> notes(LineNames names) {
        List<Overhead> shown = lines.stream()
                .flatMap(line -> bindings.stream().flatMap(binding -> line.in(binding).stream()))
                .toList();
        return new OverheadNotes(run, shown, names).all(verdicts);
    }

    /** Bindings that do not fit beside the others get a further table beneath. */
    private String blocks(LineNames names, int across) {
        List<String> blocks = new ArrayList<>();
        for (int from = 0; from < bindings.size(); from += across) {
            blocks.add(block(names, bindings.subList(from, Math.min(from + across, bindings.size()))));
        }
        return String.join("\n", blocks);
    }

    private String block(LineNames names, List<String> across) {
        Table<Integer> table =
                new Table<>(IntStream.range(0, lines.size()).boxed().toList());
        List<String> twins = withTwin(RowColumns.withSettings(new Table<>(lines), OverheadLine::key))
                .grid("")
                .lines();
        table.text(twins.isEmpty() ? "" : twins.getFirst(), i -> twins.isEmpty() ? "" : twins.get(i + 1));
        List<String> banner = new ArrayList<>();
        for (String binding : across) {
            List<String> figures = figures(binding);
            int width = Math.max(heading(binding).length() + 2, Text.widest(figures.stream()));
            table.right(Text.padLeft(figures.getFirst(), width), i -> figures.get(i + 1));
            banner.add(ruled(Text.printable(heading(binding)), width));
        }
        Grid grid = table.grid("");
        return grid.withMargin(
                String.join(Grid.GAP, banner),
                MARGIN_TITLE,
                lines.stream().map(OverheadLine::key).map(names.name()));
    }

    private static String ruled(String heading, int width) {
        int dashes = width - heading.length() - 2;
        return "-".repeat(dashes / 2) + " " + heading + " " + "-".repeat(dashes - dashes / 2);
    }

    private static Table<OverheadLine> withTwin(Table<OverheadLine> table) {
        return table.varying("jdk", line -> line.key().jdk())
                .varying("device", OverheadLine::device)
                .number("C ns", 3, OverheadLine::cNsPerOp);
    }

    /** The titles, then the binding's figures in each line, all equally wide. */
    private List<String> figures(String binding) {
        boolean starred =
                lines.stream().flatMap(line -> line.in(binding).stream()).anyMatch(OverheadNotes::allocates);
        List<List<String>> columns = Stream.of(
                        column("ns", binding, OverheadTable::added, ""),
                        column(
                                "ratio",
                                binding,
                                each -> ratio(each) + star(each, starred ? " " : ""),
                                starred ? "- " : "-"),
                        column("+-%", binding, OverheadTable::precision, ""),
                        column("instr", binding, OverheadTable::instructions, ""),
                        column("", binding, this::verdict, ""))
                .filter(column -> !column.stream().skip(1).allMatch(String::isBlank))
                .toList();
        return IntStream.rangeClosed(0, lines.size())
                .mapToObj(i -> String.join(
                        " ", columns.stream().map(column -> column.get(i)).toList()))
                .toList();
    }

    private List<String> column(String title, String binding, Function<Overhead, String> cell, String absent) {
        List<String> texts = Stream.concat(
                        Stream.of(title),
                        lines.stream().map(line -> line.in(binding).map(cell).orElse(absent)))
                .toList();
        int width = Text.widest(texts.stream());
        return texts.stream().map(text -> Text.padLeft(text, width)).toList();
    }

    private String inWords(Overhead overhead) {
        Estimate added = overhead.overheadNs();
        String interval =
                added.hasInterval() ? " (" + nanoseconds(added.low()) + " to " + nanoseconds(added.high()) + ")" : "";
        String figures = Text.join(
                ", ",
                added(overhead) + " ns" + interval,
                ratio(overhead) + "x" + star(overhead, "") + framed(" +-", precision(overhead), "%"),
                framed("", instructions(overhead), " instr"));
        return Text.join(" ", figures, verdict(overhead));
    }

    private static String framed(String before, String figure, String after) {
        return figure.isEmpty() ? "" : before + figure + after;
    }

    private static String heading(String binding) {
        return binding.isEmpty() ? "overhead" : binding;
    }

    private static String added(Overhead overhead) {
        return nanoseconds(overhead.overheadNs().value());
    }

    private static String nanoseconds(double added) {
        return NumberText.signed(NumberText.fixed(added, Math.abs(added) < 99.95 ? 1 : 0));
    }

    private static String ratio(Overhead overhead) {
        return NumberText.ratio(overhead.ratio().value());
    }

    private static String star(Overhead overhead, String otherwise) {
        return OverheadNotes.allocates(overhead) ? "*" : otherwise;
    }

    /** Never rounded to zero, which would claim an exact figure. */
    private static String precision(Overhead overhead) {
        double percent = 100 * overhead.ratio().halfWidth() / overhead.ratio().value();
        return percent > 999 ? ">999" : NumberText.fixed(Math.max(percent, 0.1), percent < 9.95 ? 1 : 0);
    }

    private static String instructions(Overhead overhead) {
        return overhead.instructions()
                .map(counts -> NumberText.signed(NumberText.count(counts.added())))
                .orElse("");
    }

    private String verdict(Overhead overhead) {
        return verdicts.of(overhead.row())
                .map(Change::verdict)
                .map(verdict -> switch (verdict) {
                    case REGRESSED -> "R";
                    case IMPROVED -> "I";
                    case EQUIVALENT -> "=";
                    default -> "?";
                })
                .orElse("");
    }
}
