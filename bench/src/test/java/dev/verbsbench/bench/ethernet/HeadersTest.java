package dev.verbsbench.bench.ethernet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.verbsbench.bindings.MacAddress;
import java.net.InetAddress;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;

/** The checksums here were worked out apart from the code, from the RFCs. */
class HeadersTest {
    private static final MacAddress FROM = MacAddress.parse("02:00:00:00:00:01");
    private static final MacAddress TO = MacAddress.parse("02:00:00:00:00:02");
    private static final Headers.Ip V4 = ip("192.168.0.1", "192.168.0.199");
    private static final Headers.Ip V6 = ip("2001:db8::1", "2001:db8::2");

    private static Headers.Ip ip(String source, String destination) {
        return new Headers.Ip(InetAddress.ofLiteral(source), InetAddress.ofLiteral(destination), 0, 64);
    }

    private static String frame(Headers.Ip ip, boolean tcp, int sourcePort, int size) {
        Headers headers = new Headers(FROM, TO, null, null, ip, new Headers.Ports(tcp, sourcePort, 2000));
        return HexFormat.of().formatHex(headers.frame(size));
    }

    @Test
    void aTaggedFrameLeavesOutItsCrc() {
        Headers tagged = new Headers(FROM, TO, new Headers.Vlan(100, 5), null, null, null);
        assertThat(HexFormat.of().formatHex(tagged.frame(64)))
                .startsWith("020000000002" + "020000000001" + "8100a064" + "88b5" + "1213")
                .hasSize(2 * 60);
    }

    @Test
    void udpOverIpv4HasBothChecksums() {
        assertThat(frame(V4, false, 1000, 133).substring(24))
                .startsWith("0800" + "45000073000040004011b861c0a80001c0a800c7" + "03e807d0005fc709");
    }

    @Test
    void anIpv6PayloadLengthCountsTheHeaderBehindIt() {
        String addresses = "20010db8000000000000000000000001" + "20010db8000000000000000000000002";
        assertThat(frame(V6, false, 1000, 101).substring(24))
                .startsWith("86dd" + "60000000002b1140" + addresses + "03e807d0002b0527");
        assertThat(frame(V6, true, 1000, 101).substring(24))
                .startsWith("86dd" + "60000000002b0640" + addresses + "03e807d000000000000000005010200028e60000");
    }

    @Test
    void aUdpChecksumOfZeroIsSentAsAllOnes() {
        assertThat(frame(V4, false, 45572, 64).substring(80, 84)).isEqualTo("ffff");
    }
}
