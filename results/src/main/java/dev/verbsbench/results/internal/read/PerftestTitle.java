package dev.verbsbench.results.internal.read;

import dev.verbsbench.results.internal.model.RowKey;
import dev.verbsbench.results.internal.model.Trip;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What perftest prints above a table: the test's title, and the settings that it really used. */
final class PerftestTitle {
    private static final Pattern TITLE = Pattern.compile("(Send|RDMA_Write|RDMA_Read|Atomic)(_imm)? "
            + "(?:(CMP_AND_SWAP|FETCH_AND_ADD) )?(Bidirectional )?(?:Post List )?(BW|Latency) "
            + "(?:forwarding )?(Multicast )?Test");

    private static final Pattern SETTING = Pattern.compile(
            "(Device|Number of qps|Connection type|Using SRQ|ibv_wr\\* API|TX depth|Post List|CQ Moderation|Mtu"
                    + "|Max inline data|Outstand reads) ?: ([\\w.-]{1,64})");

    private static final Map<String, String> PROGRAMS =
            Map.of("Send", "send", "RDMA_Write", "write", "RDMA_Read", "read", "Atomic", "atomic");

    /** Settings whose value is taken as it is, under the name of our parameter where there is one. */
    private static final Map<String, String> PARAMETERS = Map.of(
            "Connection type", "transport",
            "Post List", "batch",
            "CQ Moderation", "signalEvery",
            "Mtu", "mtu",
            "Max inline data", "maxInline",
            "Outstand reads", "reads");

    private final String text;
    private final String benchmark;
    private final boolean latency;
    private final Map<String, String> params = new HashMap<>();
    private String device = "";

    private PerftestTitle(String text, String benchmark, boolean latency) {
        this.text = text;
        this.benchmark = RowKey.PERFTEST + benchmark;
        this.latency = latency;
    }

    /** Stands in for a title that is missing: nothing in a table tells the verb, so nothing tells half from whole. */
    static PerftestTitle missing(boolean latency) {
        return new PerftestTitle(
                "", latency ? "latency." + Trip.UNKNOWN_METHOD : "bandwidth.directionUnknown", latency);
    }

    /** Takes a line with single spaces. */
    static Optional<PerftestTitle> parse(String line) {
        Matcher parts = TITLE.matcher(line);
        if (!parts.matches()) {
            return Optional.empty();
        }
        String verb = PROGRAMS.getOrDefault(parts.group(1), "");
        boolean latency = parts.group(5).equals("Latency");
        String atomic = parts.group(3) == null ? "" : parts.group(3).startsWith("CMP") ? "compareSwap" : "fetchAdd";
        String method;
        if (!latency) {
            method = parts.group(4) == null ? "oneWay" : "bothWays";
        } else if (verb.equals("send") || verb.equals("write")) {
            method = "halfRoundTrip";
        } else {
            method = atomic.isEmpty() ? "roundTrip" : atomic + "RoundTrip";
        }
        PerftestTitle title = new PerftestTitle(line, "ib_" + verb + (latency ? "_lat." : "_bw.") + method, latency);
        title.putIf(!latency && !atomic.isEmpty(), "atomic", atomic);
        title.putIf(parts.group(2) != null, "immediate", "true");
        title.putIf(parts.group(6) != null, "multicast", "true");
        return Optional.of(title);
    }

    /** Takes the settings on a line with single spaces. Switches that are off stay out of the row's name. */
    void read(String line) {
        putIf(line.startsWith("Test with events"), "wait", "event");
        for (Matcher setting = SETTING.matcher(line); setting.find(); ) {
            String value = setting.group(2);
            switch (setting.group(1)) {
                case "Device" -> device = value;
                case "Number of qps" -> putIf(!value.equals("1"), "qps", value);
                case "Using SRQ" -> putIf(value.equals("ON"), "srq", "true");
                case "ibv_wr* API" -> putIf(value.equals("ON"), "api", "wr");
                case "TX depth" -> putIf(!latency, "depth", value);
                default -> params.put(PARAMETERS.getOrDefault(setting.group(1), ""), value);
            }
        }
    }

    /** Empty if the title is missing. */
    String text() {
        return text;
    }

    String benchmark() {
        return benchmark;
    }

    boolean isLatency() {
        return latency;
    }

    Map<String, String> params() {
        return Map.copyOf(params);
    }

    String device() {
        return device;
    }

    private void putIf(boolean condition, String name, String value) {
        if (condition) {
            params.put(name, value);
        }
    }
}
