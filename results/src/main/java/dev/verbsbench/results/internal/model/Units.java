package dev.verbsbench.results.internal.model;

import java.util.Locale;
import java.util.Map;

/** Converts between JMH's units: times, times per operation and operations per time. */
public final class Units {
    public static final String GBIT_PER_SECOND = "Gbit/s";
    public static final String MIB_PER_SECOND = "MiB/s";
    public static final String MESSAGES_PER_SECOND = "messages/s";

    /** The bits in a gigabit. */
    public static final double GBIT = 1e9;

    /** The bits in a mebibyte. */
    public static final double MIB = 8 << 20;

    private static final Map<String, Double> NANOSECONDS =
            Map.of("ns", 1.0, "us", 1e3, "ms", 1e6, "s", 1e9, "sec", 1e9, "min", 6e10, "hr", 3.6e12, "day", 8.64e13);
    private static final String PER_OP = "/op";
    private static final String OPS_PER = "ops/";

    private Units() {}

    /** What to multiply by to get from one unit to the other, or NaN if they measure different things. */
    public static double factor(String from, String to) {
        if (from.equalsIgnoreCase(to)) {
            return 1;
        }
        if (isRate(from) && isRate(to)) {
            return nanoseconds(to.substring(OPS_PER.length())) / nanoseconds(from.substring(OPS_PER.length()));
        }
        // Early JMH gave single-shot times without "/op".
        return nanoseconds(from.replace(PER_OP, "")) / nanoseconds(to.replace(PER_OP, ""));
    }

    /** Whether the unit counts operations per time, so that more is better. */
    public static boolean isRate(String unit) {
        return unit.startsWith(OPS_PER);
    }

    /** JMH's own spelling of a unit that was retyped; any other unit is left as it is. */
    public static String canonical(String unit) {
        String lower = unit.replace('\u00b5', 'u').replace('\u03bc', 'u').toLowerCase(Locale.ROOT);
        if (lower.equals("b/op")) {
            return "B/op";
        }
        return NANOSECONDS.containsKey(lower.replace(PER_OP, "").replace(OPS_PER, "")) ? lower : unit;
    }

    /** Whether JMH gives scores of that mode in this unit. */
    public static boolean suits(String unit, Mode mode) {
        return mode == Mode.THROUGHPUT
                ? !Double.isNaN(factor(unit, "ops/s"))
                : !Double.isNaN(factor(unit, "s/op")) && (unit.endsWith(PER_OP) || mode == Mode.SINGLE_SHOT);
    }

    private static double nanoseconds(String time) {
        return NANOSECONDS.getOrDefault(time, Double.NaN);
    }
}
