package dev.verbsbench.results.internal.model;

import java.util.Optional;
import java.util.regex.Pattern;

/** How much of a round trip a latency is. Only rows that time single operations have one. */
public enum RoundTrip {
    HALF("half"),
    WHOLE("whole"),
    UNKNOWN("unknown");

    /** The method of a perftest table that lacks its title. */
    public static final String UNKNOWN_METHOD = "halfOrWholeUnknown";

    /** JMH's files do not say how many operations a sample spans, so a naming convention does; see docs/results.md. */
    private static final Pattern SINGLE_OPERATIONS = Pattern.compile("\\w*Latency\\.(?:roundTrip|\\w+RoundTrip|sync)");

    private final String label;

    RoundTrip(String label) {
        this.label = label;
    }

    public String label() {
        return label;
    }

    /** Empty for a row that is no latency, such as one whose samples are means over an invocation. */
    public static Optional<RoundTrip> of(RowKey key) {
        boolean latency = key.isFromCTool()
                ? key.mode() != Mode.THROUGHPUT
                : key.mode() == Mode.SAMPLE_TIME
                        && SINGLE_OPERATIONS.matcher(key.shortName()).matches();
        if (!latency) {
            return Optional.empty();
        }
        if (key.benchmark().endsWith("." + UNKNOWN_METHOD)) {
            return Optional.of(UNKNOWN);
        }
        return Optional.of(key.benchmark().endsWith(".halfRoundTrip") ? HALF : WHOLE);
    }
}
