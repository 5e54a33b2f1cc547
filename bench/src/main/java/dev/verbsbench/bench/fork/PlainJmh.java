package dev.verbsbench.bench.fork;

import dev.verbsbench.fixtures.Adapter;
import dev.verbsbench.fixtures.FixtureException;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.infra.BenchmarkParams;

/** What a fork checks and prints itself when {@code org.openjdk.jmh.Main} or an IDE has started it, and not the launcher. */
final class PlainJmh {
    private PlainJmh() {}

    /** No result format of JMH says how many operations a sample stands for, so no reader could tell these from single ones. */
    static void requireMeaningfulMode(BenchmarkParams row) {
        if (row.getMode() == Mode.SampleTime && row.getOpsPerInvocation() > 1) {
            throw new FixtureException("each of JMH's samples would be the mean of " + row.getOpsPerInvocation()
                    + " operations, and its percentiles would hide the tail; use -bm avgt, or run a latency benchmark"
                    + " with java -jar benchmarks.jar, which times every operation");
        }
    }

    static void nameDevice(Trial trial) {
        if (trial.role().thread() == 0) {
            Adapter adapter = trial.adapter();
            String meaning = switch (adapter.kind()) {
                case "builtin" -> " (no hardware: scores are the cost of the binding and the JDK)";
                case "simulated" ->
                    " (simulated: scores are the cost of the driver, the binding and the JDK, without PCIe or a wire)";
                default -> "";
            };
            print("Device: " + adapter.device().name() + " port "
                    + adapter.port().number() + meaning);
        }
    }

    /** JMH has begun an iteration's line by now. */
    static void print(String line) {
        System.out.println("\n# " + line);
    }
}
