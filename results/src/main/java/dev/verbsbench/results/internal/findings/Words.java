package dev.verbsbench.results.internal.findings;

import dev.verbsbench.results.internal.compare.Change;
import dev.verbsbench.results.internal.table.NumberText;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.DoubleFunction;
import java.util.stream.DoubleStream;

/** Figures as a sentence has them. */
final class Words {
    private static final List<String> BYTES = List.of("B", "KiB", "MiB", "GiB");

    private Words() {}

    /** In the largest unit that gives a whole number. */
    static String bytes(double size) {
        double count = size;
        int unit = 0;
        while (count > 0 && count % 1024 == 0 && unit < BYTES.size() - 1) {
            count /= 1024;
            unit++;
        }
        return NumberText.fixed(count, 0) + " " + BYTES.get(unit);
    }

    /** The new time, then the base's. */
    static String times(Change change) {
        return NumberText.significant(change.effect().newValue(), 3) + " against "
                + NumberText.significant(change.effect().baseValue(), 3) + " ns";
    }

    /** Such as {@code 1.2 to 4.7}, or one figure if both ends read the same. */
    static String range(DoubleStream values, DoubleFunction<String> format) {
        DoubleSummaryStatistics ends = values.summaryStatistics();
        String low = format.apply(ends.getMin());
        String high = format.apply(ends.getMax());
        return low.equals(high) ? low : low + " to " + high;
    }
}
