package dev.verbsbench.results.internal.read;

import dev.verbsbench.results.internal.model.Metric;

/** A score as JMH prints it for people: in the locale's decimal mark, never grouped, and approximate when it is tiny. */
final class ConsoleScore {
    /** Consoles garble the "about" sign and the superscripts, and the plus-minus sign, in many ways. */
    static final String PATTERN =
            "(?:\\d{1,30}(?:[.,]\\d{1,30})?|NaN|Infinity|(?:[^\\p{ASCII}]|[?~]){1,3} (?:0|10\\S{1,12}))";

    static final String PLUS_MINUS = "(?:[^\\p{ASCII}]|[?+/-]){1,3}";

    private ConsoleScore() {}

    /** Takes text that matches {@link #PATTERN}. An order of magnitude is no score, so it gives NaN. */
    static double parse(String text, String label, String unit) {
        if (Character.isDigit(text.charAt(0)) && text.indexOf(' ') < 0) {
            return Double.parseDouble(text.replace(',', '.'));
        }
        // JMH prints every negative number as "about 0" too. Under a thousandth of a byte is no allocation.
        boolean zero =
                text.endsWith(" 0") ? !label.equals(Metric.PAIRED_OVERHEAD) : text.contains(" ") && unit.equals("B/op");
        return zero ? 0 : Double.NaN;
    }
}
