package dev.verbsbench.results.internal.report;

import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.stats.Estimate;
import dev.verbsbench.results.internal.table.Cell;
import dev.verbsbench.results.internal.table.NumberText;
import java.util.List;
import java.util.function.DoubleFunction;

/** Numbers as the page writes them. */
final class HtmlNumbers {
    private HtmlNumbers() {}

    static String plain(double value) {
        return grouped(NumberText.significant(value, 3));
    }

    static String score(double value) {
        return grouped(NumberText.significant(value, 4));
    }

    static String fixed(double value, int decimals) {
        return grouped(NumberText.fixed(value, decimals));
    }

    /** Empty if there is no interval. */
    static String interval(Estimate estimate, DoubleFunction<String> format) {
        return estimate.hasInterval() ? format.apply(estimate.low()) + " to " + format.apply(estimate.high()) : "";
    }

    static String withInterval(Estimate estimate, String unit) {
        return score(estimate.value()) + " " + unit
                + (estimate.hasInterval() ? " (" + interval(estimate, HtmlNumbers::score) + ")" : "");
    }

    static Cell cell(double value) {
        return Cell.number(value, score(value));
    }

    static Cell cell(Estimate estimate) {
        return Cell.number(estimate.value(), score(estimate.value()), interval(estimate, HtmlNumbers::score));
    }

    static String count(long count, String noun) {
        return grouped(Long.toString(count)) + " " + noun + (count == 1 ? "" : "s");
    }

    /** Such as "5 forks" or "2 to 5 forks"; empty if the input has no per-fork data. */
    static String forks(List<Row> rows) {
        var forks = rows.stream()
                .mapToInt(row -> row.primary().forks().size())
                .filter(count -> count > 0)
                .summaryStatistics();
        if (forks.getCount() == 0) {
            return "";
        }
        return (forks.getMin() == forks.getMax() ? "" : forks.getMin() + " to ") + count(forks.getMax(), "fork");
    }

    private static String grouped(String number) {
        return number.matches("-?\\d+") ? number.replaceAll("(?<=\\d)(?=(\\d{3})+$)", ",") : number;
    }
}
