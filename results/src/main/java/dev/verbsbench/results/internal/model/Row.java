package dev.verbsbench.results.internal.model;

import java.util.List;
import java.util.Optional;

/**
 * One benchmark with one set of parameters on one JDK.
 *
 * @param device the device's name, which only a run folder knows
 * @param vm the virtual machine's name and version, which tell two vendors' builds of one JDK version apart
 * @param metrics the primary metric, then the secondary ones
 * @param cutShort whether it has fewer forks or iterations than JMH was asked for, as after a failure
 */
public record Row(RowKey key, String device, String vm, List<Metric> metrics, boolean cutShort) {
    public Row {
        metrics = List.copyOf(metrics);
    }

    public Metric primary() {
        return metrics.getFirst();
    }

    public Optional<Metric> metric(String name) {
        return metrics.stream().filter(metric -> metric.name().equals(name)).findFirst();
    }

    /** Lower is better, except for throughput. */
    public boolean higherIsBetter(Metric metric) {
        return metric.isPrimary() ? key.mode() == Mode.THROUGHPUT : Units.isRate(metric.unit());
    }
}
