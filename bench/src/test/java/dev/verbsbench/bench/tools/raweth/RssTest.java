package dev.verbsbench.bench.tools.raweth;

import static dev.verbsbench.bench.tools.raweth.End.CLIENT_MAC;
import static dev.verbsbench.bench.tools.raweth.End.SERVER;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The expected shares come from Microsoft's verification vectors, or from a separate computation of the hash. */
class RssTest {
    private static final String FLOWS = "-k 1000 -K 2000 --flows 64 ";
    private static final String IPV4 = "-j 192.0.2.1 -J 192.0.2.2 ";
    private static final String THREE_QUEUES = "work queue: 22 (34.4%), 22 (34.4%), 20 (31.3%)\n";

    @BeforeEach
    void takeAWire() {
        End.newWire();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1 | -j 192.0.2.1 -J 192.0.2.2             | 128 (100.0%)
            4 | -j 192.0.2.1 -J 192.0.2.2 --vlan_en   | 32 (25.0%), 32 (25.0%), 32 (25.0%), 32 (25.0%)
            3 | -j 2001:db8::1 -J 2001:db8::2 --tcp   | 40 (31.3%), 52 (40.6%), 36 (28.1%)
            """)
    void ourSendersFlowsAreSpread(int queues, String headers, String shares) {
        String flags = FLOWS + "-n 128 " + headers;
        End server = End.start(SERVER + flags + " --rss " + queues);
        End.send(flags);

        assertThat(server.exits(0)).contains("received 128 frames", "received by work queue: " + shares + "\n");
    }

    /** The addresses hash to 0x323e8fc2 and 0xd718262a, whose low 11 bits leave 1 and 3 when divided by 5. */
    @Test
    void aPromiscuousEndHashesEverySendersAddresses() {
        End server = End.start("--server --promiscuous --rss 5 -n 4 " + IPV4);
        End.send("-n 3 -j 66.9.149.187 -J 161.142.100.80 -k 1 -K 2 --flows 3");
        End.send("-n 1 -j 199.92.111.2 -J 65.69.140.83");

        assertThat(server.exits(0)).contains("work queue: 0 (0.0%), 3 (75.0%), 0 (0.0%), 1 (25.0%), 0 (0.0%)\n");
    }

    @Test
    void aForwarderAndItsClientBothReceiveThroughWorkQueues() {
        End server = End.start(SERVER + IPV4 + FLOWS + "--rss 3 -v -r 22 -n 128");
        for (int i = 0; i < 2; i++) {
            assertThat(End.send(IPV4 + FLOWS + "--rss 3 -b -n 64")).contains(THREE_QUEUES);
        }
        assertThat(server.exits(0)).contains("forwarded 128 frames", "work queue: 44 (34.4%), 44 (34.4%), 40 (31.3%)");
    }

    @Test
    void aDuplexServerSendsBesideItsWorkQueues() {
        End server = End.start(SERVER + IPV4 + FLOWS + "--rss 3 -b -n 64 -E " + CLIENT_MAC);
        assertThat(End.send(IPV4 + FLOWS + "-b -n 64")).contains("received 64 frames");
        assertThat(server.exits(0)).contains("sent 64 frames", THREE_QUEUES);
    }

    @Test
    void noShareIsGivenOfNoFrames() {
        assertThat(End.start(SERVER + IPV4 + FLOWS + "--rss 2 --wait 0.01").exits(3))
                .contains("received by work queue: 0, 0\n");
    }
}
