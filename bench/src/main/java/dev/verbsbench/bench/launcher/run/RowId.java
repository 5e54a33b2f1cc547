package dev.verbsbench.bench.launcher.run;

import com.fasterxml.jackson.databind.JsonNode;
import dev.verbsbench.bench.launcher.plan.PlannedRow;
import java.util.Map;
import java.util.TreeMap;

/**
 * What names a row alike in a plan, in environment.json and in JMH's JSON.
 *
 * @param benchmark JMH's full name
 * @param mode JMH's short label
 * @param threads the threads that really run
 * @param params the parameters
 * @param jdk the JVM's label
 */
record RowId(String benchmark, String mode, int threads, Map<String, String> params, String jdk) {
    static RowId of(PlannedRow row, int threadsOfRun, String jdk) {
        return new RowId(row.benchmark(), row.mode().shortLabel(), row.threads(threadsOfRun), row.params(), jdk);
    }

    static RowId of(JsonNode row, int threadsOfRun, String jdk) {
        Map<String, String> params = new TreeMap<>();
        row.path("params").forEachEntry((name, value) -> params.put(name, value.asText()));
        return new RowId(
                row.path("benchmark").asText(),
                row.path("mode").asText(),
                row.path("threads").asInt(threadsOfRun),
                params,
                jdk);
    }
}
