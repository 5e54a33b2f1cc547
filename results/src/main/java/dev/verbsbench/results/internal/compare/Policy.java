package dev.verbsbench.results.internal.compare;

import dev.verbsbench.results.internal.model.Metric;
import java.util.List;

/**
 * What a comparison judges, and what fails its gate.
 *
 * @param gateOn the metrics whose verdicts decide the exit status
 * @param allMetrics whether the other metrics get verdicts too, for information
 * @param strict whether a row that could not be cleared fails
 * @param allowPartial whether a failed or interrupted run may pass
 */
public record Policy(
        Thresholds thresholds,
        List<String> gateOn,
        boolean allMetrics,
        boolean strict,
        boolean allowDifferentDevices,
        boolean allowPartial) {
    public static final Policy DEFAULT =
            new Policy(Thresholds.DEFAULT, List.of(Metric.PRIMARY), false, false, false, false);

    public Policy {
        gateOn = gateOn.stream().map(Metric::named).toList();
    }
}
