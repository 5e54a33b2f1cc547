package dev.verbsbench.bench.tools.raweth;

import static dev.verbsbench.bench.tools.raweth.End.CLIENT;
import static dev.verbsbench.bench.tools.raweth.End.CLIENT_MAC;
import static dev.verbsbench.bench.tools.raweth.End.SERVER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.verbsbench.fixtures.Adapter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds our frames against tshark and raw_ethernet_bw. Starting a tool that is missing fails the test. */
@Timeout(240)
@Tag("slow")
class OutsideToolsTest {
    private static final List<String> FIELDS = List.of(
            "frame.len",
            "vlan.id",
            "vlan.priority",
            "ip.len",
            "ip.checksum.status",
            "ipv6.plen",
            "udp.length",
            "udp.checksum.status",
            "tcp.len",
            "tcp.checksum.status",
            "_ws.malformed");

    private final String wire = End.newWire();
    private final List<Process> started = new ArrayList<>();

    @TempDir
    Path folder;

    @AfterEach
    void endProcesses() {
        started.forEach(Process::destroyForcibly);
    }

    private Process start(String words, Map<String, String> environment) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(words.split(" +"))
                .redirectOutput(folder.resolve("out").toFile())
                .redirectError(folder.resolve("err").toFile());
        builder.environment().putAll(environment);
        started.add(builder.start());
        return started.getLast();
    }

    private String finish(Process process) throws Exception {
        return finish(process, Set.of(0));
    }

    private String finish(Process process, Set<Integer> statuses) throws Exception {
        boolean succeeded = process.waitFor(120, TimeUnit.SECONDS) && statuses.contains(process.exitValue());
        String out = Files.readString(folder.resolve("out"));
        assertThat(succeeded).as(out + Files.readString(folder.resolve("err"))).isTrue();
        return out;
    }

    private Process stock(String flags) throws IOException {
        return start(
                "stdbuf -oL raw_ethernet_bw -d builtin -i 2 -F " + flags,
                Map.of("LD_PRELOAD", Adapter.builtinLibrary().toString(), "VERBSBENCH_WIRE", wire));
    }

    @Test
    void tsharkFindsGoodLengthsAndChecksumsInEveryKindOfFrame() throws Exception {
        List<String> expected = new ArrayList<>();
        Path pcap = folder.resolve("all.pcap");
        long before = Instant.now().getEpochSecond();
        End sniffer = End.start("--server --sniffer -s 9000 -n 42 --pcap " + pcap);
        for (int size : new int[] {82, 1001, 9000}) {
            for (String vlan : List.of("", "--vlan_id 100 --vlan_pcp 5")) {
                for (String kind : List.of("", "4", "4 udp", "4 tcp", "6", "6 udp", "6 tcp")) {
                    End.send("-n 1 -s " + size + " " + vlan + " " + flags(kind, expected.size()));
                    expected.add(dissection(size, !vlan.isEmpty(), kind));
                }
            }
        }
        sniffer.exits(0);

        List<String> lines = finish(start(
                        "tshark -n -r " + pcap + " -o ip.check_checksum:TRUE -o udp.check_checksum:TRUE"
                                + " -o tcp.check_checksum:TRUE -T fields -E separator=, -e frame.time_epoch -e "
                                + String.join(" -e ", FIELDS),
                        Map.of("WIRESHARK_CONFIG_DIR", folder.toString())))
                .lines()
                .toList();

        assertThat(lines).map(line -> line.split(",", 2)[1]).isEqualTo(expected);
        assertThat(Long.parseLong(lines.getFirst().split("\\.", 2)[0]))
                .isBetween(before, Instant.now().getEpochSecond());
    }

    /** Each frame has a port of its own, or tshark would join the segments into one stream. */
    private static String flags(String kind, int frame) {
        return (kind.contains("4") ? "-j 192.0.2.1 -J 192.0.2.2 -T 32 " : "")
                + (kind.contains("6") ? "-j 2001:db8::1 -J 2001:db8::2 -T 32 " : "")
                + (kind.contains("p") ? "-k " + (61000 + frame) + " -K 62000 " : "")
                + (kind.contains("tcp") ? "--tcp" : "");
    }

    /** The values of {@link #FIELDS}, in which status 1 is a good checksum. */
    private static String dissection(int size, boolean tagged, String kind) {
        int packet = size - 4 - (tagged ? 18 : 14);
        int segment = packet - (kind.contains("4") ? 20 : 40);
        return String.join(
                ",",
                String.valueOf(size - 4),
                tagged ? "100,5" : ",",
                kind.contains("4") ? packet + ",1" : ",",
                kind.contains("6") ? String.valueOf(segment) : "",
                kind.contains("udp") ? segment + ",1" : ",",
                kind.contains("tcp") ? (segment - 20) + ",1" : ",",
                "");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-s 64",
                "-s 200 --vlan_en -j 192.0.2.1 -J 192.0.2.2 -k 1000 -K 2000 --flows 2",
                "-s 200 --raw_ipv6 -j 2001:db8::1 -J 2001:db8::2 -k 1000 -K 2000 --tcp",
                "-s 200 --raw_mcast -j 192.0.2.1 -J 239.1.2.3"
            })
    void theStockProgramAndOursTakeEachOthersFrames(String flags) throws Exception {
        String client = flags.contains("--raw_mcast") ? "--client -B " + CLIENT_MAC + " " : CLIENT;
        String counted = flags + " -n 200";
        int size = Integer.parseInt(flags.split(" ", 3)[1]);

        End ours = End.start(SERVER + counted);
        finish(stock(client + counted));
        assertThat(ours.exits(0)).contains("received 200 frames, " + 200 * size + " bytes");

        assertThat(feed(stock(SERVER + counted), client + counted)).containsPattern("\n " + size + " +200 ");
    }

    /** The stock server says nothing once its receives are posted, and drops what comes before. */
    private String feed(Process server, String client) throws Exception {
        while (server.isAlive()) {
            End.start(client).exits(0);
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(100));
        }
        // perftest 4.5's multicast server has a segmentation fault after it has printed its result.
        return finish(server, client.contains("--raw_mcast") ? Set.of(0, 139) : Set.of(0));
    }

    @Test
    void theStockClientGetsItsFramesBackFromOurForwarder() throws Exception {
        End ours = End.start(SERVER + "-v -n 200");
        assertThat(finish(stock(CLIENT + "-b -s 64 -n 200"))).containsPattern("\n 64 +200 ");
        assertThat(ours.exits(0)).contains("forwarded 200 frames, 12800 bytes");
    }
}
