package dev.verbsbench.results.internal.table;

import java.util.Locale;

/** How a banner or a cell is coloured. */
public enum Tone {
    QUIET,
    GOOD,
    WARN,
    BAD,
    HEAT_0,
    HEAT_1,
    HEAT_2,
    HEAT_3;

    /** The class in page.css. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
