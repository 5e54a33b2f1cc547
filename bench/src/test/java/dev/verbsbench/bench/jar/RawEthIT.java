package dev.verbsbench.bench.jar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.verbsbench.bench.tools.raweth.Capture;
import dev.verbsbench.bench.tools.raweth.End;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RawEthIT extends WithJar {
    private static final Pattern INTERVAL = Pattern.compile(" s: received (\\d+) on builtin port 2");
    private static final Pattern SHARES = Pattern.compile(" s: received by work queue: (\\d+) \\S+, (\\d+) ");

    @BeforeEach
    void takeAWire() {
        jar.environment.put("VERBSBENCH_WIRE", End.newWire());
    }

    /** SIGTERM stands in for Ctrl-C, which the JVM treats alike, since a shell's background jobs ignore SIGINT. */
    @Test
    void aSignalEndsAnEndlessRunWithItsTotalsAndAWholeCapture() throws IOException {
        Jar.Launch server = jar.start("raw-eth -d builtin " + End.SERVER + "--run_infinitely -D 0.2 --pcap in.pcap");
        server.await(() -> server.err().contains("Waiting for frames"));
        End.send("-n 300 -s 100");
        server.await(() -> INTERVAL.matcher(server.out())
                        .results()
                        .mapToInt(line -> Integer.parseInt(line.group(1)))
                        .sum()
                == 300);
        server.process().destroy();

        assertThat(server.exits(0).out()).contains("300 frames", "30000 bytes");
        assertThat(Capture.frames(jar.folder.resolve("in.pcap"))).hasSize(300);
    }

    @Test
    void anEndlessRunGivesEachWorkQueueItsShareOfEachInterval() throws IOException {
        String flows = "-j 192.0.2.1 -J 192.0.2.2 -k 1000 -K 2000 --flows 64 ";
        Jar.Launch server = jar.start("raw-eth -d builtin " + End.SERVER + flows + "--rss 2 --run_infinitely -D 0.2");
        server.await(() -> server.err().contains("Waiting for frames"));
        End.send(flows + "-n 64");
        server.await(() -> sharesOfIntervals(server, 1) == 32
                && sharesOfIntervals(server, 2) == 32
                && server.out().endsWith("work queue: 0, 0\n"));
        server.process().destroy();

        assertThat(server.exits(0).out()).contains("\nreceived by work queue: 32 (50.0%), 32 (50.0%)");
    }

    private static int sharesOfIntervals(Jar.Launch server, int queue) {
        return SHARES.matcher(server.out())
                .results()
                .mapToInt(line -> Integer.parseInt(line.group(queue)))
                .sum();
    }

    @Test
    void theBenchmarksRunOnTheEthernetPortAndFeedTheSummary() throws IOException {
        Path ports = jar.folder.resolve("sys/class/infiniband/builtin/ports");
        Files.writeString(Files.createDirectories(ports.resolve("1/counters")).resolve("port_rcv_data"), "1\n");
        Path ethernet = Files.createDirectories(ports.resolve("2/counters"));
        Files.writeString(ethernet.resolve("port_xmit_data"), "1\n");
        Files.writeString(ethernet.resolve("symbol_error"), "65535\n");
        jar.environment.put("SYSFS_PATH", jar.folder.resolve("sys").toString());
        Jar.Launch run = jar.start("RawEth -p binding=ffm -p size=100 -p match=udp6 -opi 1000 -f 0 -prof port --out run"
                        + Jar.BRIEFLY)
                .exits(0);
        assertThat(run.err()).contains("port 2 are full", "never moves");

        JsonNode rows = jar.json("run/results.json");
        assertThat(Jar.names(rows))
                .containsExactlyInAnyOrder("RawEthRule.create ffm", "RawEthRule.destroy ffm", "RawEthSend.send ffm");
        JsonNode send = rows.path(Jar.names(rows).indexOf("RawEthSend.send ffm"));
        assertThat(send.at("/secondaryMetrics/bandwidth/score").asDouble()
                        / send.at("/primaryMetric/score").asDouble())
                .isCloseTo(800 / 1e9, within(1e-12));
        assertThat(rows)
                .allMatch(row -> row.path("secondaryMetrics").has("port.tx.bytes"))
                .noneMatch(row -> row.path("secondaryMetrics").has("port.rx.bytes"));
        assertThat(jar.csv("run/overhead.csv")).hasSize(3);
        assertThat(jar.json("run/environment.json").path("rows"))
                .hasSize(3)
                .allMatch(row -> row.path("port").asInt() == 2);
    }
}
