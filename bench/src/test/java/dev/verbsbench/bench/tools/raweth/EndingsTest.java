package dev.verbsbench.bench.tools.raweth;

import static dev.verbsbench.bench.tools.raweth.End.CLIENT;
import static dev.verbsbench.bench.tools.raweth.End.SERVER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.verbsbench.bench.ethernet.RawPackets;
import dev.verbsbench.bindings.VerbsException;
import dev.verbsbench.bindings.generated.Rdma;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How a run ends, and why one does not start. */
class EndingsTest {
    @TempDir
    Path folder;

    @BeforeEach
    void takeAWire() {
        End.newWire();
    }

    private static long number(String pattern, String output) {
        Matcher found = Pattern.compile(pattern).matcher(output);
        assertThat(found.find()).as(output).isTrue();
        return Long.parseLong(found.group(1));
    }

    @Test
    void aReceiverSaysHowManyOfItsCountCame() {
        End server = End.start(SERVER + "-n 10 --wait 2");
        End.send("-n 4 -s 64");
        assertThat(server.exits(3)).contains("received 4 frames, 256 bytes", "4 of 10 frames came");
    }

    @ParameterizedTest
    @CsvSource({"-n 5", "-D 100"})
    void noReceiverWaitsForEver(String ending) {
        assertThat(End.start(SERVER + "--wait 0.05 " + ending).exits(3))
                .contains("received 0 frames", "no frame came within 0.05 s");
    }

    @Test
    void aDurationEndsWithEveryPostedFrameCounted() throws IOException {
        Path pcap = folder.resolve("sent");
        String output = End.send("-D 0.05 -s 64 -q 3 --rate_limit 500kpps --pcap " + pcap);
        assertThat(Capture.frames(pcap)).isNotEmpty().hasSize((int) number("sent (\\d+) frames", output));
    }

    @Test
    void aReceiversDurationStartsAtItsFirstFrame() {
        End server = End.start(SERVER + "-D 0.001");
        End.send("-n 1");
        assertThat(server.exits(0)).contains("received 1 frames, 1518 bytes", "too few");
    }

    @ParameterizedTest
    @CsvSource({"1000/s", "1Mbit/s"})
    void aPacedSenderIsNeverFasterThanItsLimit(String limit) {
        String output = End.send("-n 20 -s 125 --rate_limit " + limit);
        assertThat(number("(\\d+) frames/s", output)).isBetween(1L, 1000L);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -n 500 -w 1kbit/s -y 1/s         | 0 | sent 500 frames
            -n 500 -w 1kbit/s -w 900Tbit/s   | 1 | MISSED --min-bandwidth 900Tbit/s: sent
            -n 500 --min-rate 900G           | 1 | MISSED --min-rate 900G: sent
            -n 1 -w 1kbit/s                  | 3 | too few frames were sent to judge a limit
            """)
    void aLimitDecidesTheExitStatus(String flags, int status, String line) {
        assertThat(End.start(CLIENT + flags).exits(status)).contains(line);
    }

    @ParameterizedTest
    @CsvSource({"-D 1 -w 1kbit/s, 3", "-D 1, 0"})
    void trafficThatStopsIsNamedAndMeetsNoLimit(String flags, int status) {
        End server = End.start(SERVER + flags);
        End.send("-n 20 -s 64 --rate_limit 2kpps");
        assertThat(server.exits(status)).contains("the traffic stopped: no frame came in the last");
    }

    @ParameterizedTest
    @CsvSource({"5000, 9999, 400, false", "5000, 9999, 600, true", "60000, 9999, 1100, true", "8000, 2, 7000, false"})
    void aSilenceIsJudgedByTheTrafficBeforeIt(long millis, long frames, long silentMillis, boolean stopped) {
        FrameCounter counter = new FrameCounter("received");
        counter.add(0, 1, 64);
        counter.add(millis * 1_000_000, frames, 64 * frames);
        assertThat(counter.hasStopped(silentMillis * 1_000_000)).isEqualTo(stopped);
    }

    @Test
    void aJumboFrameNeedsItsSizeAtTheReceiver() {
        End small = End.start(SERVER + "-n 1");
        End large = End.start(SERVER + "-n 1 -s 9600");
        End.send("-n 1 -s 9600");
        assertThat(small.exits(3)).contains("over 2048 bytes", "-s");
        assertThat(large.exits(0)).contains("9600 bytes");
    }

    @Test
    void aRateLeavesOutTheFramesThatStartedItsClock() {
        FrameCounter counter = new FrameCounter("received");
        counter.add(7_000_000_000L, 16, 16_000);
        assertThat(counter.rate()).isEmpty();
        counter.add(7_500_000_000L, 524_288, 524_288_000);

        assertThat(counter.totals("x"))
                .isEqualTo("received 524304 frames, 524304000 bytes on x in 0.500000 s:"
                        + " 8.389 Gbit/s, 1000.00 MiB/s, 1048576 frames/s");
        assertThat(counter.interval(1_000_000_000, "x")).endsWith(" 524304 frames/s");
        counter.add(9_000_000_000L, 10, 1000);
        assertThat(counter.interval(2_000_000_000, "x")).endsWith(" 5 frames/s");
    }

    @Test
    void aCaptureOverwritesNothing() throws IOException {
        Path file = Files.writeString(folder.resolve("taken"), "mine");
        assertThat(End.start(CLIENT + "--pcap " + file).exits(2)).contains("never overwrites");
        assertThat(file).hasContent("mine");

        End.start(CLIENT + "-i 1 --pcap " + folder.resolve("new")).exits(2);
        assertThat(folder.resolve("new")).doesNotExist();
    }

    @Test
    void theReasonForARefusedQueuePairIsNamed() {
        assertThat(refusal(Rdma.EPERM())).contains("need CAP_NET_RAW").doesNotContain("has no raw");
        assertThat(refusal(Rdma.EOPNOTSUPP())).contains("nic0 has no raw packet queue pairs");
        assertThat(refusal(Rdma.ENOMEM())).contains("ENOMEM").doesNotContain("CAP_NET_RAW", "has no raw");
    }

    private static String refusal(int errno) {
        return RawPackets.refusal("nic0", new VerbsException("ibv_create_qp", errno, "nic0"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            -B 02:00:00:00:00:01                     | give one of --client
            --server                                 | give this end's MAC
            --client -B 02:00:00:00:00:01            | give the other end's MAC
            --server -B 02:00:00:00:01               | is not a MAC address
            --server -B ff:ff:ff:ff:ff:ff            | is a multicast address
            CLIENT -i 1                              | port 1 of builtin is not Ethernet
            CLIENT -s 63                             | -s cannot be 63; give a number from 64 to 9600
            CLIENT -s 64 -j ::1 -J ::2 -k 1 -K 2 --tcp | give a number from 78 to 9600
            CLIENT -j localhost -J 192.0.2.2         | 'localhost' is not an IP address
            CLIENT -j 10.1 -J 192.0.2.2              | '10.1' is not an IP address
            CLIENT -j ::1 -J 192.0.2.2               | give two of a kind
            CLIENT -j ::1                            | needs both addresses
            CLIENT -j ::1 --local_ip ::1 -J ::2      | -j is also given
            CLIENT -k 1 -K 2                         | need IP addresses
            CLIENT -j ::1 -J ::2 -k 1 -K 65535 --flows 2 | with 2 flows, -K cannot be 65535
            CLIENT --flows 2                         | flows differ in their ports
            CLIENT -j ::1 -J ::2 -Y 0x88b5           | IP sets the EtherType
            CLIENT --vlan_pcp 8                      | from 0 to 7
            CLIENT -n 5 -D 1                         | -n ends a run by count
            CLIENT -D 0                              | seconds above 0
            CLIENT -w 100                            | write a number and one of Gbit/s
            CLIENT -w size=64=1Gbit/s                | raw-eth has no rows
            CLIENT --rate_limit 5                    | --rate_limit cannot be '5'
            CLIENT -v                                | -v is for the server
            CLIENT --sniffer                         | for an end that receives
            CLIENT -t 65536                          | lower -t or -r
            SERVER -q 2                              | one queue pair; add --flows 2
            CLIENT --rss 2                           | a sender varies its frames with --flows
            SERVER --rss 0                           | --rss cannot be 0
            SERVER --rss 2                           | add -j, -J, -k and -K
            SERVER --rss 2 -q 2                      | leave -q out
            SERVER --rss 2 --sniffer                 | leave --sniffer
            SERVER --rss 2 -j ::1 -J ::2             | give both ends -k, -K and --flows 32
            SERVER --rss 4 -j ::1 -J ::2 -k 1 -K 2 --flows 3 | give both ends --flows 64
            SERVER --rss 257 -j ::1 -J ::2 --promiscuous | at most 256 work queues, not 257; lower --rss
            SERVER -v --promiscuous                  | other hosts' frames
            SERVER --raw_mcast -j ::1 -J ::2         | and a group
            """)
    void aSlipIsRefusedWithTheWayOut(String flags, String message) {
        assertThat(End.start(flags.replace("CLIENT", CLIENT).replace("SERVER", SERVER))
                        .exits(2))
                .contains(message);
    }
}
