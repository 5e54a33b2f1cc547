package dev.verbsbench.results.internal.read;

import dev.verbsbench.results.internal.model.Histogram;
import dev.verbsbench.results.internal.model.Metric;
import dev.verbsbench.results.internal.model.Mode;
import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.model.RowKey;
import dev.verbsbench.results.internal.model.Units;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.math3.stat.StatUtils;
import org.apache.commons.math3.stat.descriptive.rank.Median;

/**
 * One line of figures in a perftest table.
 *
 * @param cells by column title
 */
record PerftestRow(Map<String, Double> cells, Location location) {
    private static final Pattern COLUMN =
            Pattern.compile("#\\w++|tps average|[^\\s\\[#][^\\[#]{0,40}+\\[[^\\]]{1,12}+\\]");
    static final Pattern NUMBER = Pattern.compile("\\d{1,18}(?:\\.\\d{1,20})?(?:[eE][+-]?\\d\\d?)?");
    static final String RATE = "MsgRate[Mpps]";
    private static final String MICROSECONDS = "us/op";

    /** Bits a second in each unit of bandwidth. Older versions wrote MB for the same 2^20 bytes. */
    private static final Map<String, Double> BITS =
            Map.of("[Gb/sec]", Units.GBIT, "[MB/sec]", Units.MIB, "[MiB/sec]", Units.MIB);

    /** perftest leaves its two largest samples out of the mean and the median. */
    private static final int DROPPED = 2;

    /** Half of the last of two decimals, and a little for the six digits of a raw sample. */
    private static final double ROUNDING = 0.0051;

    private static final List<Double> FROM_SAMPLES = List.of(90.0, 95.0, 99.99, 99.999);

    /** The titles on a header line with single spaces. */
    static List<String> columns(String header, Location location) {
        List<String> columns =
                COLUMN.matcher(header).results().map(MatchResult::group).toList();
        boolean bandwidth = columns.contains(RATE)
                && BITS.keySet().stream().anyMatch(unit -> columns.contains("BW average" + unit));
        if (!String.join(" ", columns).equals(header) || !(bandwidth || isLatency(columns))) {
            throw location.refuse("the header " + Location.quote(header)
                    + " is not that of perftest's latency or bandwidth table; save its output unchanged");
        }
        return columns;
    }

    static boolean isLatency(List<String> columns) {
        return columns.contains("t_typical[usec]") || columns.contains("t_avg[usec]");
    }

    static PerftestRow parse(TextLine line, List<String> columns) {
        String[] texts = line.words().split(" ", -1);
        Location location = line.location();
        if (line.mayBeCut()) {
            throw location.refuse("the file ends within this line of figures; copy the table with its closing line");
        }
        if (texts.length != columns.size() || !Arrays.stream(texts).allMatch(NUMBER.asMatchPredicate())) {
            throw location.refuse("found " + Location.quote(line.words()) + " in place of the " + columns.size()
                    + " numbers that perftest's header names; save its output unchanged");
        }
        Map<String, Double> cells = new HashMap<>();
        for (int i = 0; i < texts.length; i++) {
            cells.put(columns.get(i), Double.parseDouble(texts[i]));
        }
        return new PerftestRow(cells, location);
    }

    /** Takes the raw samples that -U or -H printed above this line, if any. */
    Row toRow(PerftestTitle title, List<Double> samples) {
        if (cell("#bytes") % 1 != 0 || cell("#iterations") % 1 != 0 || cell("#iterations") == 0) {
            throw location.refuse("this test has no size or completed no iteration; repeat it, without --output");
        }
        Map<String, String> params = new HashMap<>(title.settings());
        String device = Objects.requireNonNullElse(params.remove(PerftestTitle.DEVICE), "");
        params.put("size", Long.toString((long) cell("#bytes")));
        if (cell("#sl") >= 0) {
            params.put("sl", Long.toString((long) cell("#sl")));
        }
        Mode mode = !title.isLatency()
                ? Mode.THROUGHPUT
                : cells.containsKey("t_typical[usec]") ? Mode.SAMPLE_TIME : Mode.AVERAGE_TIME;
        List<Metric> metrics = title.isLatency() ? latency(samples) : bandwidth();
        // perftest prints 0 for what it did not measure.
        if (cell("CPU_Util[%]") > 0) {
            metrics.add(metric(Metric.MACHINE_CPU, "%", cell("CPU_Util[%]")));
        }
        return new Row(new RowKey(RowKey.PERFTEST + title.name(), mode, 1, params, ""), device, "", metrics, false);
    }

    private List<Metric> bandwidth() {
        String unit = BITS.keySet().stream()
                .filter(name -> cells.containsKey("BW average" + name))
                .collect(Collectors.joining());
        double average = cell("BW average" + unit);
        double rate = cell(RATE) * 1e6;
        double bitsEach = cell("#bytes") * Byte.SIZE;
        // The JSON names no unit. The two are a factor of 119 apart, so size times rate tells which it is.
        boolean gigabits =
                Math.abs(average * Units.GBIT - rate * bitsEach) < Math.abs(average * Units.MIB - rate * bitsEach);
        double scale = BITS.getOrDefault(unit, gigabits ? Units.GBIT : Units.MIB);
        double bits = average * scale;
        if (!(Math.abs(bits - rate * bitsEach) <= 0.01 * bits + ROUNDING * scale + bitsEach)) {
            throw location.refuse("BW average" + unit + " is not #bytes times " + RATE
                    + ", so the figure does not fit its header; give --report_gbits to both ends or to neither");
        }
        List<Metric> metrics = new ArrayList<>(List.of(
                metric(Metric.PRIMARY, "ops/s", rate),
                metric(Metric.BANDWIDTH, Units.GBIT_PER_SECOND, bits / Units.GBIT),
                metric(Metric.BANDWIDTH_MIB, Units.MIB_PER_SECOND, bits / Units.MIB),
                metric(Metric.RATE, Units.MESSAGES_PER_SECOND, rate)));
        double peak = cell("BW peak" + unit) * scale / Units.GBIT;
        if (peak > 0) {
            metrics.add(metric(Metric.BANDWIDTH_PEAK, Units.GBIT_PER_SECOND, peak));
        }
        return metrics;
    }

    /** t_stdev is left out: perftest truncates each deviation to whole microseconds. */
    private List<Metric> latency(List<Double> samples) {
        double mean = cell("t_avg[usec]");
        long iterations = (long) cell("#iterations");
        double median = cell("t_typical[usec]");
        if ((Double.isNaN(mean) && Double.isNaN(median))
                || cell("t_min[usec]") > median
                || median > cell("t_max[usec]")) {
            throw location.refuse("these times are damaged: t_typical is missing, or not between t_min and t_max");
        }
        Map<Double, Double> percentiles = new HashMap<>(
                Map.of(50.0, median, 99.0, cell("99% percentile[usec]"), 99.9, cell("99.9% percentile[usec]")));
        long kept = iterations - 1 - DROPPED;
        boolean all = samples.size() == kept + DROPPED;
        if (kept > 0 && (all || samples.size() == kept)) {
            // Two decimals of a microsecond are coarse on a fast device, and the raw samples have six digits.
            double[] lowest =
                    samples.stream().sorted().limit(kept).mapToDouble(x -> x).toArray();
            if (Math.abs(StatUtils.mean(lowest) - mean) <= ROUNDING + 1e-5 * mean) {
                mean = StatUtils.mean(lowest);
                percentiles.put(50.0, new Median().evaluate(lowest));
                if (all) {
                    Histogram histogram = Histogram.of(
                            samples.stream().collect(Collectors.groupingBy(x -> x, Collectors.counting())));
                    FROM_SAMPLES.forEach(percent -> percentiles.put(percent, histogram.percentile(percent)));
                }
            }
        }
        percentiles.values().removeIf(time -> time.isNaN());
        List<Metric> metrics = RowBuilder.withPercentiles(
                new Metric(Metric.PRIMARY, MICROSECONDS, mean, List.of()), percentiles, iterations);
        for (String name : List.of("t_min", "t_max")) {
            if (cell(name + "[usec]") >= 0) {
                metrics.add(metric(name, MICROSECONDS, cell(name + "[usec]")));
            }
        }
        return metrics;
    }

    boolean differsAtSameSize(Map<String, Double> other) {
        return !cells.equals(other) && Objects.equals(cells.get("#bytes"), other.get("#bytes"));
    }

    private double cell(String column) {
        return cells.getOrDefault(column, Double.NaN);
    }

    private static Metric metric(String name, String unit, double value) {
        return new Metric(name, unit, value, List.of());
    }
}
