package dev.verbsbench.results.internal.model;

import java.util.Arrays;
import java.util.Optional;

/** JMH's benchmark modes. */
public enum Mode {
    THROUGHPUT("thrpt", "Throughput"),
    AVERAGE_TIME("avgt", "AverageTime"),
    SAMPLE_TIME("sample", "SampleTime"),
    SINGLE_SHOT("ss", "SingleShotTime");

    private final String label;
    private final String jmhName;

    Mode(String label, String jmhName) {
        this.label = label;
        this.jmhName = jmhName;
    }

    /** The short name that JMH prints, such as {@code avgt}. */
    public String label() {
        return label;
    }

    /** Takes JMH's short or long name, in any letter case. */
    public static Optional<Mode> parse(String text) {
        return Arrays.stream(values())
                .filter(mode -> mode.label.equalsIgnoreCase(text) || mode.jmhName.equalsIgnoreCase(text))
                .findFirst();
    }
}
