package dev.verbsbench.results.internal.table;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;

/** Numbers as text, with a decimal point in every locale. NaN, which means not measured, is empty. */
public final class NumberText {
    private static final MathContext EXACT = new MathContext(12);

    private NumberText() {}

    /** For files: twelve significant digits. */
    public static BigDecimal exact(double value) {
        BigDecimal rounded = BigDecimal.valueOf(value).round(EXACT).stripTrailingZeros();
        return rounded.scale() < 0 && Math.abs(value) < 1e18 ? rounded.setScale(0, RoundingMode.UNNECESSARY) : rounded;
    }

    /** For people: so many significant digits, but never fewer than the whole part has. */
    public static String significant(double value, int digits) {
        if (!Double.isFinite(value)) {
            return "";
        }
        if (value == 0) {
            return "0";
        }
        int magnitude = (int) Math.floor(Math.log10(Math.abs(value)));
        return magnitude < -4 || magnitude > 14
                ? String.format(Locale.ROOT, "%.1e", value)
                : fixed(value, Math.max(0, digits - 1 - magnitude));
    }

    public static String fixed(double value, int decimals) {
        return Double.isFinite(value)
                ? BigDecimal.valueOf(value)
                        .setScale(decimals, RoundingMode.HALF_EVEN)
                        .toPlainString()
                : "";
    }

    /** A ratio to C, such as {@code 1.57} or {@code 12.5}. */
    public static String ratio(double ratio) {
        return fixed(ratio, ratio < 9.995 ? 2 : 1);
    }

    /** A count per operation, whose fraction matters only while it is small. */
    public static String count(double count) {
        return fixed(count, Math.abs(count) < 9.95 ? 1 : 0).replaceFirst("\\.0$", "");
    }

    /** A ratio as a signed percentage, such as {@code +12.5%}. */
    public static String percentChange(double ratio) {
        return Double.isFinite(ratio) ? signed(fixed(100 * (ratio - 1), 1)) + "%" : "";
    }

    /** Such as {@code 1 row} or {@code 2 rows}. */
    public static String counted(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }

    public static String signed(String number) {
        return number.isEmpty() || number.startsWith("-") ? number : "+" + number;
    }

    public static String probability(double p) {
        return p < 0.001 ? "<0.001" : fixed(p, 3);
    }

    /** A count for a cell, where 0 means unknown. */
    public static double known(int count) {
        return count == 0 ? Double.NaN : count;
    }
}
