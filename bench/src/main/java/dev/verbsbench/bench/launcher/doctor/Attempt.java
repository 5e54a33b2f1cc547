package dev.verbsbench.bench.launcher.doctor;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The results of the check before a run. The names of these records' components are keys of the JSON output.
 *
 * @param device the facts of the device that opened; empty if none did
 * @param peerAddress the server that the user named, or null for one on loopback
 * @param peer that server's facts; empty if it did not answer
 * @param roundTrip the attributes of the queue pair that carried a message there and back, if one did
 * @param problems why steps failed
 * @param benchmarks what can run
 */
record Attempt(
        Map<String, String> device,
        @Nullable String peerAddress,
        Map<String, String> peer,
        @Nullable String roundTrip,
        Map<Step, String> problems,
        List<Benchmark> benchmarks) {

    /** In their order. */
    enum Step {
        DEVICE,
        PEER,
        PATH,
        BENCHMARKS,
        TEMPORARY;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** How many of a benchmark's rows can run, and why the others cannot. */
    record Benchmark(String name, int rows, int runnable, List<Skip> skipped) {}

    /** Rows that cannot run, for one reason. */
    record Skip(String reason, List<String> rows) {}
}
