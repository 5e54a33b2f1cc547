package dev.verbsbench.results.internal.output;

import dev.verbsbench.results.internal.compare.Change;
import dev.verbsbench.results.internal.compare.Comparison;
import dev.verbsbench.results.internal.compare.Saving;
import dev.verbsbench.results.internal.model.Metric;
import dev.verbsbench.results.internal.model.RowKey;
import dev.verbsbench.results.internal.stats.Estimate;
import dev.verbsbench.results.internal.table.Grid;
import dev.verbsbench.results.internal.table.NumberText;
import dev.verbsbench.results.internal.table.Table;
import dev.verbsbench.results.internal.table.Text;
import java.util.List;

/** What each verb saves through another binding, for people. */
public record SavingsTable(List<Saving> savings) {
    /** With the longest names that leave each row on one line of a terminal. */
    String plain() {
        if (savings.isEmpty()) {
            return "";
        }
        Grid grid = figures(RowColumns.withSettings(new Table<>(savings), SavingsTable::key))
                .grid("");
        String table = "";
        for (LineNames names :
                LineNames.choices(savings.stream().map(SavingsTable::key).toList())) {
            String rows = grid.withMargin(
                    "benchmark", savings.stream().map(SavingsTable::key).map(names.name()));
            table = rows + Text.wrapped(names.note());
            if (rows.lines().count() == savings.size() + 1L) {
                break;
            }
        }
        return table;
    }

    String markdown() {
        return figures(RowColumns.brief(savings, SavingsTable::key)).markdown();
    }

    private static RowKey key(Saving saving) {
        return saving.change().key().withoutBinding();
    }

    private static Table<Saving> figures(Table<Saving> table) {
        return table.varying("jdk", saving -> key(saving).jdk())
                .number("base ns", 3, Saving::baseNs)
                .right("ns saved", saving -> nanoseconds(saving.savedNs().value()))
                .right("95% interval", SavingsTable::interval)
                .right("instr saved", SavingsTable::instructions)
                .text("verdict", saving -> saving.change().verdict().name())
                .text("on", saving -> measure(saving.change()));
    }

    /** How to read the table. */
    public static List<String> notes(Comparison comparison) {
        List<Saving> savings = comparison.savings();
        long together = savings.stream().filter(Saving::sameForks).count();
        String forks = together == savings.size()
                ? "Both bindings ran in the same forks, and are compared fork by fork."
                : "In " + together + " of " + savings.size()
                        + " rows both bindings ran in the same forks; the others come from separate forks.";
        return List.of(
                "Savings are per op, and a minus is a cost. "
                        + (comparison.judgesInstructions()
                                ? "The verdict is that of the worst measure."
                                : "Instructions play no part in the verdict."),
                together == 0 ? "The bindings ran in separate forks." : forks);
    }

    public static String nanoseconds(double saved) {
        return NumberText.signed(NumberText.fixed(saved, Math.abs(saved) < 99.95 ? 1 : 0));
    }

    public static String interval(Saving saving) {
        Estimate saved = saving.savedNs();
        return saved.hasInterval() ? nanoseconds(saved.low()) + " to " + nanoseconds(saved.high()) : "";
    }

    public static String instructions(Saving saving) {
        return NumberText.signed(NumberText.count(saving.savedInstructions()));
    }

    /** The measure that decided, in a word. */
    public static String measure(Change change) {
        if (!change.judged()) {
            return "";
        }
        return switch (change.metric()) {
            case Metric.PAIRED_RATIO -> "time";
            case Metric.PAIRED_INSTRUCTIONS, Metric.PAIRED_C_INSTRUCTIONS -> "instr";
            case Metric.PAIRED_ALLOC -> "bytes";
            case Metric.PAIRED_C -> "C's time";
            default -> "score";
        };
    }

    /** Empty if nothing was measured. */
    static String inWords(Saving saving) {
        String time = nanoseconds(saving.savedNs().value());
        String interval = interval(saving);
        String count = instructions(saving);
        return time.isEmpty()
                ? ""
                : "saved " + time + " ns" + (interval.isEmpty() ? "" : " (" + interval + ")")
                        + (count.isEmpty() ? "" : " and " + count + " instructions");
    }
}
