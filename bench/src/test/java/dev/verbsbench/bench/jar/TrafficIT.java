package dev.verbsbench.bench.jar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TrafficIT extends WithJar {
    @Test
    void aLatencyRowHoldsASampleOfEveryRoundTrip() throws IOException {
        Jar.Launch run = jar.start(
                        "SendLatency -p binding=ffm -p size=2 -p wait=event -f 1 -t 2 -opi 2000 --comp-vectors 1,0,1 --out run"
                                + Jar.BRIEFLY)
                .exits(0);

        assertThat(run.err()).doesNotContain("-bm sample");
        JsonNode row = jar.json("run/results.json").path(0);
        assertThat(row.path("mode").asText()).isEqualTo("sample");
        long samples = row.at("/primaryMetric/rawDataHistogram/0/0")
                .valueStream()
                .mapToLong(bucket -> bucket.path(1).asLong())
                .sum();
        assertThat(samples).isGreaterThanOrEqualTo(2 * 999).matches(count -> count % 999 == 0);
        assertThat(row.path("secondaryMetrics").fieldNames())
                .toIterable()
                .contains("p0.9999", "cpu", "paired.ratio")
                .noneMatch(name -> name.startsWith("everyOperation"));
        JsonNode facts = jar.json("run/environment.json").at("/rows/0");
        assertThat(facts.path("completionVectors").asText()).isEqualTo("1,0");
        assertThat(facts.path("peerCompletionVectors").asText()).isEqualTo("1,0");
        assertThat(facts.path("inlined").asText()).isEqualTo("true");
    }

    @Test
    void bandwidthFollowsFromTheScoreInEitherMode() throws IOException {
        Jar.Launch run = jar.start(
                        "WriteBandwidth.bothWays Misspelt -p binding=jni -p size=1000 -f 0 -opi 200 -bm thrpt,avgt -tu ms --no-pairing --out run"
                                + Jar.BRIEFLY)
                .exits(0);

        assertThat(run.err()).containsOnlyOnce("selects no benchmark").contains("'Misspelt' selects");
        assertThat(jar.json("run/results.json")).hasSize(2).allSatisfy(row -> {
            double score = row.at("/primaryMetric/score").asDouble();
            double rate = 1000 * (row.path("mode").asText().equals("thrpt") ? score : 1 / score);
            assertThat(row.at("/secondaryMetrics/rate/score").asDouble() / rate).isCloseTo(1, within(1e-9));
            assertThat(row.at("/secondaryMetrics/bandwidth/score").asDouble() / rate)
                    .isCloseTo(8000 / 1e9, within(1e-12));
            assertThat(row.at("/secondaryMetrics/bandwidth.mib/score").asDouble() / rate)
                    .isCloseTo(1000 / 1048576.0, within(1e-12));
        });
    }

    /** The payloads of every thread are checked as in any run. */
    @ParameterizedTest
    @ValueSource(ints = {2, 4})
    void eachOfSeveralThreadsHasAConnectionOfItsOwn(int threads) throws IOException {
        jar.start("withRead|WriteLatency|SendBandwidth.bothWays|AtomicBandwidth -p binding=ffm -p size=64 -p qps=2"
                        + " -f 0 -opi 64 -p signalEvery=4 --no-pairing --comp-vectors 0,1 --out run -t " + threads
                        + Jar.BRIEFLY)
                .exits(0);

        assertThat(jar.json("run/results.json")).hasSize(4).allSatisfy(row -> {
            assertThat(row.path("threads").asInt()).isEqualTo(threads);
            assertThat(row.at("/primaryMetric/score").asDouble()).isPositive();
        });
        assertThat(jar.json("run/environment.json").path("rows"))
                .filteredOn(row -> !row.path("benchmark").asText().endsWith("withRead"))
                .map(row -> row.path("peerCompletionVectors").asText())
                .containsOnly(threads == 2 ? "0,1" : "0,1,0,1");
    }
}
