package dev.verbsbench.bench.tools.pingpong;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.verbsbench.bindings.Gid;
import dev.verbsbench.fixtures.FixtureException;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * What the two ends tell each other over TCP.
 *
 * @param lid the port's LID; 0 on Ethernet
 * @param queuePair the queue pair's number
 * @param psn the first packet sequence number that it sends
 * @param gid the port's GID, or {@link #NO_GID}
 */
record QueueAddress(int lid, int queuePair, int psn, Gid gid) {
    static final int BYTES = 52;
    static final Gid NO_GID = new Gid(0, 0);

    private static final Pattern WIRE =
            Pattern.compile("(\\p{XDigit}{4}):(\\p{XDigit}{6}):(\\p{XDigit}{6}):(\\p{XDigit}{32})\0");

    static QueueAddress decode(byte[] bytes) {
        String text = new String(bytes, ISO_8859_1);
        Matcher fields = WIRE.matcher(text);
        if (!fields.matches()) {
            throw new FixtureException("the peer sent '" + text.replaceAll("[^ -~]", "?")
                    + "', which is no address; check that it is pingpong or ibv_rc_pingpong, and its -p");
        }
        return new QueueAddress(
                HexFormat.fromHexDigits(fields.group(1)),
                HexFormat.fromHexDigits(fields.group(2)),
                HexFormat.fromHexDigits(fields.group(3)),
                Gid.of(HexFormat.of().parseHex(fields.group(4))));
    }

    byte[] encode() {
        return "%04x:%06x:%06x:%016x%016x\0"
                .formatted(lid, queuePair, psn, gid.high(), gid.low())
                .getBytes(ISO_8859_1);
    }

    boolean hasGid() {
        return gid.low() != 0;
    }

    @Override
    public String toString() {
        return "LID 0x%04x, QPN 0x%06x, PSN 0x%06x, GID %s".formatted(lid, queuePair, psn, gidText());
    }

    /** As {@code inet_ntop} has it: the first of the longest runs of zero groups is left out. Java's own form keeps them. */
    private String gidText() {
        if (gid.isIpv4()) {
            return gid.toString();
        }
        ByteBuffer bytes = ByteBuffer.wrap(gid.toBytes());
        String groups = IntStream.range(0, 8)
                .mapToObj(group -> Integer.toHexString(bytes.getChar(2 * group)))
                .collect(Collectors.joining(":", ":", ":"));
        for (int zeros = 8; zeros >= 2; zeros--) {
            String run = ":0".repeat(zeros) + ":";
            if (groups.contains(run)) {
                groups = groups.replaceFirst(run, "::");
                break;
            }
        }
        return groups.replaceAll("^:(?!:)|(?<!:):$", "");
    }
}
