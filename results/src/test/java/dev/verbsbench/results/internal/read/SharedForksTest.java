package dev.verbsbench.results.internal.read;

import static dev.verbsbench.results.TestRuns.file;
import static dev.verbsbench.results.TestRuns.paired;
import static dev.verbsbench.results.TestRuns.param;
import static dev.verbsbench.results.TestRuns.row;
import static dev.verbsbench.results.TestRuns.secondary;
import static dev.verbsbench.results.TestRuns.text;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.verbsbench.results.internal.model.Metric;
import dev.verbsbench.results.internal.model.Row;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SharedForksTest {
    @TempDir
    Path dir;

    private static ObjectNode sharing(String method, String binding, double c, double... ratios) {
        return secondary(paired(method, binding, c, ratios), "paired.method", "version", 3);
    }

    /** Its twin differs from fork to fork, and the first fork did not time the other binding. */
    private static ObjectNode jni() {
        ObjectNode row = secondary(sharing("post", "jni", 10, 2, 2.1, 2.2), "paired.c", "ns/op", 10, 20, 40);
        secondary(row, "paired.with.ffm-1.x", "ns/op", 0, 30, 50);
        ((ArrayNode) row.at("/secondaryMetrics/paired.with.ffm-1.x/rawData/0")).removeAll();
        return row;
    }

    private static void assertForks(Row row, String metric, double... expected) {
        assertArrayEquals(expected, row.metric(metric).orElseThrow().forkMeans(), 1e-9);
    }

    @Test
    void aRowGainsTheForksOfItsSiblingsEachWithItsOwnTwin() {
        List<Row> rows = Inputs.read(file(
                        dir.resolve("r.json"),
                        jni(),
                        sharing("post", "ffm-1.x", 10, 1.4),
                        sharing("poll", "ffm-1.x", 10, 1.1)))
                .rows();
        assertForks(rows.get(1), Metric.PAIRED_BINDING, 14, 30, 50);
        assertForks(rows.get(1), Metric.PAIRED_C, 10, 20, 40);
        assertForks(rows.get(1), Metric.PAIRED_RATIO, 1.4, 1.5, 1.25);
        assertForks(rows.get(1), Metric.PAIRED_OVERHEAD, 4, 10, 10);
        assertForks(rows.get(1), Metric.PRIMARY, 14);
        assertFalse(rows.get(1).cutShort());
        assertForks(rows.get(2), Metric.PAIRED_RATIO, 1.1);
        assertTrue(rows.getFirst().metric("paired.with.ffm-1.x").isEmpty());
    }

    @Test
    void anUnpairedRowGainsNothing() {
        Path file = file(dir.resolve("r.json"), jni(), param(row("post", 14), "binding", "ffm-1.x"));
        assertEquals(1, Inputs.read(file).rows().get(1).metrics().size());
    }

    @Test
    void poolingCountsEachSampleOnceAndLeavesOutAnEarlierMethod() {
        Path twice = file(
                dir.resolve("r.json"), jni(), sharing("post", "ffm-1.x", 10, 1.4), sharing("post", "ffm-1.x", 10, 1.3));
        Path old = file(dir.resolve("old.json"), paired("post", "ffm-1.x", 10, 3));
        Row row = Inputs.read(List.of(twice, old), true).rows().get(1);
        assertForks(row, Metric.PAIRED_RATIO, 1.4, 1.5, 1.25, 1.3);
        assertForks(row, Metric.PRIMARY, 14, 13, 30);
    }

    @Test
    void aConsoleLogIsPooledToo() {
        String section = """
                # Benchmark mode: Average time, time/op
                # Benchmark: a.B.post
                # Parameters: (binding = %s)
                """;
        String fork = """
                # Fork: %s
                Iteration   1: 20.000 ns/op
                    paired.binding: 20.000 ns/op
                    paired.c:       %s ns/op
                """;
        String table = """
                B.post                 %1$s  avgt  2  20.000  ns/op
                B.post:paired.binding  %1$s  avgt  2  20.000  ns/op
                B.post:paired.c        %1$s  avgt  2  10.000  ns/op
                B.post:paired.method   %1$s  avgt  2   3.000  version
                B.post:paired.ratio    %1$s  avgt  2   2.000  x
                """;
        String log = section.formatted("jni") + fork.formatted("1 of 2", "12.000") + fork.formatted("2 of 2", "8.000")
                + "    paired.with.ffm: 12.000 ns/op\n"
                + section.formatted("ffm") + fork.formatted("1 of 1", "10.000")
                + "\nBenchmark        (binding)  Mode  Cnt  Score  Error  Units\n" + table.formatted("jni")
                + "B.post:paired.with.ffm jni  avgt  2   6.000  ns/op\n" + table.formatted("ffm");
        assertForks(Inputs.read(text(dir.resolve("log"), log)).rows().get(1), Metric.PAIRED_RATIO, 2, 1.5);
    }
}
