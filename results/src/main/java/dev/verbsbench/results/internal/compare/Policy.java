package dev.verbsbench.results.internal.compare;

import dev.verbsbench.results.internal.model.Metric;
import java.util.List;

/**
 * What a comparison judges, and what fails its gate.
 *
 * @param gateOn the metrics whose verdicts decide the exit status; empty for the default gate, which chooses them for each row
 * @param allMetrics whether the other metrics get verdicts too, for information
 * @param strict whether an INCONCLUSIVE row, or one that was cut short, leaves the gate undecided
 * @param allowMissing whether the new side may lack rows for which it records no reason
 * @param allowPartial whether a run that failed, was interrupted or skipped rows may pass
 */
public record Policy(
        Thresholds thresholds,
        List<String> gateOn,
        boolean allMetrics,
        boolean strict,
        boolean allowMissing,
        boolean allowPartial,
        boolean allowDifferentDevices) {
    public static final Policy DEFAULT = new Policy(Thresholds.DEFAULT, List.of(), false, false, false, false, false);

    public Policy {
        gateOn = gateOn.stream().map(Metric::named).toList();
    }

    public boolean isDefaultGate() {
        return gateOn.isEmpty();
    }

    /** The gated metrics of a row for which the default gate has nothing better. */
    List<String> metrics() {
        return isDefaultGate() ? List.of(Metric.PRIMARY) : gateOn;
    }
}
