package dev.verbsbench.bench.jar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** What needs no kernel device. RdmaCmGuestTest has the rest. */
class RdmaCmIT extends WithJar {
    @Test
    void theBuiltInDeviceRunsTheTcpRowsAndSkipsTheRestWithTheReason() throws IOException {
        // Larger than the sockets' buffers, so that each message takes several calls.
        jar.start("RdmaCm|Rsocket -p size=3000000 -p binding=ffm,c -f 0 -opi 9 --out run" + Jar.BRIEFLY)
                .exits(0);

        JsonNode rows = jar.json("run/results.json");
        assertThat(rows).hasSize(4).allSatisfy(row -> {
            assertThat(row.at("/params/stack").asText()).isEqualTo("tcp");
            assertThat(row.path("secondaryMetrics").has("paired.alloc")).isTrue();
        });
        JsonNode stream = rows.path(0);
        assertThat(stream.at("/secondaryMetrics/bandwidth/score").asDouble()
                        / stream.at("/primaryMetric/score").asDouble())
                .isCloseTo(0.024, within(1e-9));
        long samples = rows.at("/2/primaryMetric/rawDataHistogram/0/0")
                .valueStream()
                .mapToLong(bucket -> bucket.path(1).asLong())
                .sum();
        assertThat(samples).isPositive().matches(count -> count % 3 == 0, "three from each four round trips");
        JsonNode environment = jar.json("run/environment.json");
        assertThat(environment.at("/device/connection").asText()).isEqualTo("tcp");
        assertThat(environment.path("skipped"))
                .hasSize(14)
                .allSatisfy(row -> assertThat(row.path("reason").asText())
                        .containsPattern(
                                row.at("/params/binding").asText().equals("c")
                                                && row.path("benchmark")
                                                        .asText()
                                                        .contains("RdmaCmSetup")
                                        ? "ffm only"
                                        : "built-in device"));
    }
}
