package dev.verbsbench.results.internal.model;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * One benchmark with one set of parameters on one JDK.
 *
 * @param device the device's name, which only a run folder knows
 * @param vm the virtual machine's name and version, which tell two vendors' builds of one JDK version apart
 * @param metrics the primary metric, then the secondary ones
 * @param cutShort whether it has fewer forks or iterations than JMH was asked for, as after a failure
 * @param settings what the input records about how the row was measured, by a name fit to print
 */
public record Row(
        RowKey key, String device, String vm, List<Metric> metrics, boolean cutShort, Map<String, String> settings) {
    /** The setting that holds the fork's JVM options, joined by spaces. */
    public static final String JVM_OPTIONS = "JVM options";

    /** The setting that says how the machine was busy. Rows from a quiet machine lack it. */
    public static final String BUSY = "load";

    /** The setting that says why a row has no ratio to C. */
    public static final String UNPAIRED = "unpaired";

    /** The setting that says why a row has no instruction counts. */
    public static final String UNCOUNTED = "uncounted";

    /** The setting that only rows measured on a NIC have. */
    public static final String ON_NIC = "on a NIC";

    /** The first pairing method in which every fork times all bindings. */
    private static final int SHARED_FORKS_METHOD = 3;

    /** What the names of the device's settings start with. */
    static final String DEVICE = "device's ";

    /** The settings whose change would slow C itself. */
    public static final List<String> DRIVER = List.of("rdma-core", DEVICE + "firmware");

    private static final Set<String> TRAFFIC =
            Set.of(Metric.BANDWIDTH, Metric.BANDWIDTH_MIB, Metric.BANDWIDTH_PEAK, Metric.RATE);

    public Row {
        metrics = List.copyOf(metrics);
        settings = Map.copyOf(settings);
    }

    public Row(RowKey key, String device, String vm, List<Metric> metrics, boolean cutShort) {
        this(key, device, vm, metrics, cutShort, Map.of());
    }

    /** What tells the rows of a run apart. */
    public record Identity(RowKey key, String device) {}

    public Identity identity() {
        return new Identity(key, device);
    }

    public Row withKey(RowKey other) {
        return new Row(other, device, vm, metrics, cutShort, settings);
    }

    public Row withDevice(String other) {
        return new Row(key, other, vm, metrics, cutShort, settings);
    }

    public Row withMetrics(List<Metric> others) {
        return new Row(key, device, vm, others, cutShort, settings);
    }

    public Row withSettings(Map<String, String> others) {
        return new Row(key, device, vm, metrics, cutShort, others);
    }

    /** How the machine was busy while the row was measured, or empty. */
    public String busy() {
        return settings.getOrDefault(BUSY, "");
    }

    /** Which version of the paired phase measured the row, or 0 without one. The figures of two versions do not compare. */
    public long pairingMethod() {
        return metric(Metric.PAIRED_METHOD)
                .map(method -> Math.round(method.mean()))
                .orElse(metric(Metric.PAIRED_RATIO).isPresent() ? 1L : 0L);
    }

    /** Whether the row was paired by method 3 or later, and so has the forks of the other bindings' rows as samples too. */
    public boolean sharesForks() {
        return pairingMethod() >= SHARED_FORKS_METHOD;
    }

    /** Whether the row has a ratio to C. */
    public boolean isPaired() {
        return !Double.isNaN(mean(Metric.PAIRED_RATIO));
    }

    public Metric primary() {
        return metrics.getFirst();
    }

    public Optional<Metric> metric(String name) {
        return metrics.stream().filter(metric -> metric.name().equals(name)).findFirst();
    }

    /** In Gbit/s, if this row measures bandwidth. */
    public Optional<Metric> bandwidth() {
        return metric(Metric.BANDWIDTH).filter(metric -> metric.unit().equals(Units.GBIT_PER_SECOND));
    }

    /** In messages a second, if this row measures bandwidth. */
    public Optional<Metric> rate() {
        return bandwidth().flatMap(_ -> metric(Metric.RATE));
    }

    /** Whether the row times traffic on a link, and not the cost of a call. */
    public boolean isLatencyOrBandwidth() {
        return RoundTrip.of(key).isPresent() || bandwidth().isPresent();
    }

    /** The mean of a metric, or NaN if the row lacks it. */
    public double mean(String name) {
        return metric(name).map(Metric::mean).orElse(Double.NaN);
    }

    /** Lower is better, except for throughput, bandwidth and message rate. */
    public boolean higherIsBetter(Metric metric) {
        if (metric.isPrimary()) {
            return key.mode() == Mode.THROUGHPUT;
        }
        return Units.isRate(metric.unit())
                || (TRAFFIC.contains(metric.name()) && bandwidth().isPresent());
    }
}
