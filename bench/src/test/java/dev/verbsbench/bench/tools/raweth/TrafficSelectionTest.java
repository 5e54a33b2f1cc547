package dev.verbsbench.bench.tools.raweth;

import static dev.verbsbench.bench.tools.raweth.End.CLIENT;
import static dev.verbsbench.bench.tools.raweth.End.CLIENT_MAC;
import static dev.verbsbench.bench.tools.raweth.End.SERVER;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Frames that a receiver must not get go first, so that any of them would be among those that it counts. */
class TrafficSelectionTest {
    private static final String UDP = "-j 192.0.2.1 -J 192.0.2.2 -k 1000 -K 2000 ";
    private static final String STRANGER = "--client -B " + CLIENT_MAC + " -E 02:00:00:00:00:99 ";

    @TempDir
    Path folder;

    @BeforeEach
    void takeAWire() {
        End.newWire();
    }

    private String saving(String name) {
        return " --pcap " + folder.resolve(name);
    }

    private List<String> frames(String name) throws IOException {
        return Capture.frames(folder.resolve(name));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -Y 0x88b6                                  | -Y 0x88b5
            --vlan_id 7 --vlan_pcp 3                   | --vlan_id 8
            --vlan_en                                  | -s 64
            -j 192.0.2.1 -J 192.0.2.2                  | -j 192.0.2.3 -J 192.0.2.2
            -j 192.0.2.1 -J 192.0.2.2                  | -j 192.0.2.1 -J 192.0.2.3
            -j 2001:db8::1 -J 2001:db8::2              | -j 2001:db8::3 -J 2001:db8::2
            -j 2001:db8::1 -J 2001:db8::2              | -j 2001:db8::1 -J 2001:db8::3
            -j 192.0.2.1 -J 192.0.2.2 -k 1 -K 2        | -j 192.0.2.1 -J 192.0.2.2 -k 1 -K 2 --tcp
            -j 192.0.2.1 -J 192.0.2.2 -k 1 -K 2        | -j 192.0.2.1 -J 192.0.2.2 -k 3 -K 2
            -j ::1 -J ::2 -k 1 -K 2 --tcp --vlan_en    | -j ::1 -J ::2 -k 1 -K 3 --tcp --vlan_en
            """)
    void aRuleTakesItsOwnFramesAlone(String wanted, String unwanted) throws IOException {
        End server = End.start(SERVER + "-n 3 " + wanted + saving("in"));
        End.start(STRANGER + "-n 3 " + wanted).exits(0);
        End.send("-n 3 " + unwanted);
        End.send("-n 3 -s 100 " + wanted + saving("out"));

        assertThat(server.exits(0)).contains("received 3 frames, 300 bytes on builtin port 2");
        assertThat(frames("in")).hasSize(3).isEqualTo(frames("out"));
    }

    @Test
    void flowsAreDealtOutToTheQueuePairs() throws IOException {
        End server = End.start(SERVER + UDP + "--flows 3 -q 2 -n 150" + saving("in"));
        End.send("-j 192.0.2.1 -J 192.0.2.2 -k 1003 -K 2003 -n 10");
        String client = End.send(UDP + "--flows 3 -q 4 -n 75 -t 7 -s 64");

        assertThat(client).contains("sent 300 frames, 19200 bytes");
        assertThat(server.exits(0)).contains("received by queue pair: [200, 100]");
        assertThat(frames("in").stream().map(frame -> frame.substring(68, 76)).distinct())
                .containsExactlyInAnyOrder("03e807d0", "03e907d1", "03ea07d2");
    }

    @Test
    void promiscuousAndSniffingEndsGetEveryFrameOnceAndTakeNone() throws IOException {
        End promiscuous = End.start(SERVER + "--promiscuous -n 5" + saving("promiscuous"));
        End sniffer = End.start("--server --sniffer -n 5" + saving("sniffer"));
        End plain = End.start(SERVER + "-n 2" + saving("plain"));
        End.send("-n 2 -s 64" + saving("ours"));
        End.start(STRANGER + "-n 3 -s 64" + saving("theirs")).exits(0);

        List.of(promiscuous, sniffer, plain).forEach(end -> end.exits(0));
        assertThat(frames("plain")).isEqualTo(frames("ours"));
        assertThat(frames("sniffer"))
                .hasSize(5)
                .containsSequence(frames("ours"))
                .containsSequence(frames("theirs"))
                .containsExactlyInAnyOrderElementsOf(frames("promiscuous"));
    }

    @ParameterizedTest
    @CsvSource({"192.0.2.1, 239.129.2.3, 239.1.2.4, 01005e010203", "2001:db8::1, ff02::a:b, ff02::a:c, 3333000a000b"})
    void everyMemberOfAGroupGetsItsFrames(String source, String group, String other, String mac) throws IOException {
        String flags = "--raw_mcast -n 3 -j " + source + " -J ";
        End first = End.start("--server " + flags + group + saving("first"));
        End second = End.start("--server " + flags + group + saving("second"));
        End.start("--client -B " + CLIENT_MAC + " " + flags + other).exits(0);
        End.start("--client -B " + CLIENT_MAC + " " + flags + group).exits(0);

        first.exits(0);
        second.exits(0);
        assertThat(frames("first")).hasSize(3).isEqualTo(frames("second")).allMatch(frame -> frame.startsWith(mac));
    }

    @Test
    void aDuplexServerAnswersFromItsOwnAddresses() throws IOException {
        End server = End.start(SERVER + "-b -n 200 -s 80 -E " + CLIENT_MAC
                + " --local_ip 192.0.2.2 --remote_ip 192.0.2.1 --local_port 2000 --remote_port 1000");
        String client = End.send(UDP + "-b -n 200 -s 64" + saving("client"));

        assertThat(client).contains("sent 200 frames, 12800 bytes", "received 200 frames, 16000 bytes");
        assertThat(server.exits(0)).contains("sent 200 frames, 16000 bytes", "received 200 frames, 12800 bytes");
        assertThat(frames("client"))
                .filteredOn(frame -> frame.startsWith("020000000001020000000002"))
                .hasSize(200)
                .allMatch(frame -> frame.startsWith("c0000202c000020107d003e8", 52));
    }

    @Test
    void aForwarderReturnsEachFrameWithItsMacsSwapped() throws IOException {
        String flags = UDP + "--flows 5 -q 2 -n 100 -s 301 ";
        End server = End.start(SERVER + flags + "-v");
        End.start(CLIENT + flags + "-b" + saving("client")).exits(0);

        assertThat(server.exits(0)).contains("forwarded 200 frames, 60200 bytes");
        List<String> sent = frames("client").stream()
                .filter(frame -> frame.startsWith("020000000002"))
                .toList();
        assertThat(frames("client"))
                .filteredOn(frame -> frame.startsWith("020000000001"))
                .hasSize(200)
                .map(Capture::withMacsSwapped)
                .containsExactlyInAnyOrderElementsOf(sent);
    }

    @Test
    void aForwarderUsesItsBuffersAgain() {
        End server = End.start(SERVER + "-v -r 4 -n 12");
        for (int i = 0; i < 6; i++) {
            assertThat(End.send("-b -n 2")).contains("received 2 frames");
        }
        assertThat(server.exits(0)).contains("forwarded 12 frames");
    }
}
