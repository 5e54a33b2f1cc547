package dev.verbsbench.bench.launcher.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.verbsbench.bench.launcher.plan.Effort;
import dev.verbsbench.bench.launcher.plan.PlannedRow;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.runner.options.TimeValue;

class JmhListingsTest {
    private static PlannedRow row(String binding, String size, int threads) {
        return new PlannedRow(
                "a.B.c",
                Mode.AverageTime,
                new TreeMap<>(Map.of("binding", binding, "size", size)),
                threads,
                new Effort(1, 0, 0, TimeValue.NONE, 1, TimeValue.NONE));
    }

    @Test
    void noBlockStandsForARowThatIsNotThere() {
        List<PlannedRow> rows = List.of(
                row("c", "1", 0),
                row("jni", "1", 0),
                row("c", "2", 0),
                row("jni", "2", 0),
                row("c", "3", 0),
                row("c", "1", 2));

        assertThat(JmhListings.withParams("a.B.c", rows)).isEqualTo("""
                a.B.c
                  param "binding" = {c, jni}
                  param "size" = {1, 2}
                  mode = {avgt}
                a.B.c
                  param "binding" = {c}
                  param "size" = {3}
                  mode = {avgt}
                a.B.c
                  param "binding" = {c}
                  param "size" = {1}
                  mode = {avgt}
                  threads = {2}
                """);
    }
}
