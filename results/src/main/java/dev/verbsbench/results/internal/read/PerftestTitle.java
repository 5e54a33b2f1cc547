package dev.verbsbench.results.internal.read;

import dev.verbsbench.results.internal.model.RoundTrip;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What perftest prints above a table: the test's title, and the settings that it really used.
 *
 * @param name of the row, such as {@code ib_send_lat.halfRoundTrip}
 * @param settings by the name of our parameter where there is one, and the {@link #DEVICE}; filled by {@link #read}
 */
record PerftestTitle(String name, boolean isLatency, Map<String, String> settings) {
    static final String DEVICE = "Device";
    static final String HEADING = "(Send|RDMA_Write|RDMA_Read|Atomic)(_imm)? "
            + "(?:(CMP_AND_SWAP|FETCH_AND_ADD) )?(Bidirectional )?(?:Post List )?(BW|Latency) "
            + "(?:forwarding )?(Multicast )?Test\\s*+$";

    /** The JSON has underscores for spaces. */
    private static final Pattern TITLE = Pattern.compile(HEADING.replace(" ", "[ _]"));

    private static final Pattern SETTING = Pattern.compile(
            "(Device|Number of qps|Connection type|Using SRQ|ibv.wr\\*? API|TX depth|Post List|CQ Moderation|Mtu"
                    + "|Max inline data|Outstand reads) ?: ([\\p{L}\\w.-]{1,64})");

    /** Settings whose value is taken as it is. */
    private static final Map<String, String> PARAMETERS = Map.of(
            "Connection type", "transport",
            "Post List", "batch",
            "CQ Moderation", "signalEvery",
            "Mtu", "mtu",
            "Max inline data", "maxInline",
            "Outstand reads", "reads");

    /** Stands in for a title that is missing: nothing in a table tells the verb, so nothing tells half from whole. */
    static PerftestTitle missing(boolean latency) {
        String name = latency ? "latency." + RoundTrip.UNKNOWN_METHOD : "bandwidth.directionUnknown";
        return new PerftestTitle(name, latency, new HashMap<>());
    }

    /** Takes a line with single spaces. */
    static Optional<PerftestTitle> parse(String line) {
        Matcher parts = TITLE.matcher(line);
        if (!parts.matches()) {
            return Optional.empty();
        }
        String verb = parts.group(1).replace("RDMA_", "").toLowerCase(Locale.ROOT);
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
        PerftestTitle title =
                new PerftestTitle("ib_" + verb + (latency ? "_lat." : "_bw.") + method, latency, new HashMap<>());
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
                case "Number of qps" -> putIf(!value.equals("1"), "qps", value);
                case "Using SRQ" -> putIf(value.equals("ON"), "srq", "true");
                case "ibv_wr* API", "ibv wr API" -> putIf(value.equals("ON"), "api", "wr");
                case "TX depth" -> putIf(!isLatency, "depth", value);
                default -> settings.put(PARAMETERS.getOrDefault(setting.group(1), DEVICE), value);
            }
        }
    }

    /** Whether the line gives another value to a setting that is already known. */
    boolean contradicts(String line) {
        PerftestTitle after = new PerftestTitle(name, isLatency, new HashMap<>(settings));
        after.read(line);
        return !after.settings.entrySet().containsAll(settings.entrySet());
    }

    private void putIf(boolean condition, String setting, String value) {
        if (condition) {
            settings.put(setting, value);
        }
    }
}
