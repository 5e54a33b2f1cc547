package dev.verbsbench.bench.guest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.verbsbench.bench.launcher.cli.InProcess;
import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedServer.class)
class MirrorGuestTest extends GuestTestBase {
    private static final Pattern REALLOCATED = Pattern.compile("\"reallocations\" ?: ?[1-9]");

    @Test
    void clientsOverRdmaCmFollowReallocationsAndNoticeTheServersEnd() {
        InProcess server = InProcess.start(
                "mirror serve --port 0 --size 3001 --ring 4 --push-every 20 --realloc-every 300 --bind " + HERE);
        String client = "mirror --cm " + HERE + ":" + server.port() + " --warmup 0 --time 0.2 --format json";
        List<InProcess> watches;
        try {
            InProcess.start(client + " --sync newest --tclass 106").exits(0);
            watches = List.of(
                    InProcess.start(client + " --watch"),
                    InProcess.start(client + " --watch --sync range --offset 100 --size 5000"));
            for (InProcess watch : watches) {
                watch.await(() -> REALLOCATED.matcher(watch.out()).results().count() >= 2);
                assertThat(watch.out())
                        .doesNotContainPattern("\"checked\" ?: ?0")
                        .contains("\"checked\"");
            }
            assertThat(server.err()).doesNotContain("Dropped");
        } finally {
            server.interrupt();
        }

        server.exits(0);
        assertThat(watches).allSatisfy(watch -> assertThat(watch.exits(3).err()).contains("disconnected"));
        InProcess.start(client).exits(3);
    }

    @Test
    void theBenchmarksRunWithThePortsCounters() throws IOException {
        measure("Mirror -f 0 -opi 8 -p size=5000 -p sync=newest -prof port --peer " + SharedServer.address())
                .exits(0);

        assertThat(rows()).hasSize(4).map(row -> row.path("secondaryMetrics")).allSatisfy(metrics -> {
            // Each of at least 8 syncs is two requests and, with an MTU of at most 4096, three responses.
            assertThat(metrics.at("/port.tx.packets/score").asDouble()).isGreaterThanOrEqualTo(8 * 5);
            assertThat(metrics.at("/port.errors/score").asDouble(-1)).isZero();
            assertThat(metrics.fieldNames()).toIterable().contains("port.rnr", "port.retransmits");
        });
    }

    @Test
    void theBenchmarksConnectThroughRdmaCm() throws IOException {
        measure("MirrorLatency -f 0 -opi 8 -p size=5000 -p sync=whole --rdma-cm --peer " + SharedServer.address())
                .exits(0);

        assertThat(scored("binding"))
                .containsExactlyInAnyOrder("MirrorLatency.sync binding=c", "MirrorLatency.sync binding=ffm");
        assertThat(environment().at("/rows/0/connection").asText()).isEqualTo("rdma_cm");
    }
}
