package dev.verbsbench.results.internal.model;

import java.util.Optional;
import java.util.regex.Pattern;

/** How much of a round trip a latency is. Only rows that time single operations have one. */
public enum Trip {
    HALF("half"),
    WHOLE("whole"),
    UNKNOWN("unknown");

    /** The method of a perftest table that lacks its title. */
    public static final String UNKNOWN_METHOD = "halfOrWholeUnknown";

    /** JMH's files do not say how many operations a sample spans, so only the name can tell. */
    private static final Pattern OURS = Pattern.compile(
            "(?:Send|Write|Read|Atomic|Rsocket)Latency\\.(?:roundTrip|\\w+RoundTrip)|MirrorLatency\\.sync");

    private final String label;

    Trip(String label) {
        this.label = label;
    }

    public String label() {
        return label;
    }

    /** Empty for a row that is no latency, such as one whose samples are means over an invocation. */
    public static Optional<Trip> of(RowKey key) {
        boolean latency = key.isFromCTool()
                ? key.mode() != Mode.THROUGHPUT
                : key.mode() == Mode.SAMPLE_TIME
                        && OURS.matcher(key.shortName()).matches();
        if (!latency) {
            return Optional.empty();
        }
        if (key.benchmark().endsWith("." + UNKNOWN_METHOD)) {
            return Optional.of(UNKNOWN);
        }
        return Optional.of(key.benchmark().endsWith(".halfRoundTrip") ? HALF : WHOLE);
    }
}
