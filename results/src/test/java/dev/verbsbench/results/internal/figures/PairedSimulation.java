package dev.verbsbench.results.internal.figures;

import dev.verbsbench.results.Outcome;
import dev.verbsbench.results.internal.compare.Comparison;
import dev.verbsbench.results.internal.compare.Policy;
import dev.verbsbench.results.internal.model.Fork;
import dev.verbsbench.results.internal.model.Metric;
import dev.verbsbench.results.internal.model.Mode;
import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.model.RowKey;
import dev.verbsbench.results.internal.model.Run;
import dev.verbsbench.results.internal.stats.Estimate;
import dev.verbsbench.results.internal.stats.PairedTimes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/** The default gate on made-up runs with shared forks, slow modes and disturbed forks. docs/statistics.md describes them. */
final class PairedSimulation {
    private static final int BENCHMARKS = 10;
    private static final List<String> BINDINGS = List.of("jni", "ffm", "ffm-critical");
    private static final int MIN_FORKS = 9;
    private static final int MAX_FORKS = 30;
    private static final double PRECISION = 0.02;

    /** What the new run does to its first row, or to all rows. Each number is a factor. */
    enum Fault {
        NONE("unchanged", false, 1, 1, 1, 1),
        INSTRUCTIONS("one row: 5% more instructions", false, 1.05, 1, 1, 1),
        FENCE("one row: 10% slower, same instructions", false, 1, 1.1, 1, 1),
        ALL_SLOWER("every row: 10% slower", true, 1, 1.1, 1, 1),
        DRIVER("every row and C: twice as slow", true, 1, 1, 2, 1),
        SCORES("every primary score doubled", true, 1, 1, 1, 2);

        final String label;
        private final boolean everyRow;
        private final double instructions;
        private final double binding;
        private final double shared;
        private final double score;

        Fault(String label, boolean everyRow, double instructions, double binding, double shared, double score) {
            this.label = label;
            this.everyRow = everyRow;
            this.instructions = instructions;
            this.binding = binding;
            this.shared = shared;
            this.score = score;
        }
    }

    private final Random random;
    private final Fault fault;
    private final boolean busy;
    private final double speed;

    private PairedSimulation(Random random, Fault fault, boolean busy) {
        this.random = random;
        this.fault = fault;
        this.busy = busy;
        this.speed = scatter(0.02);
    }

    /** The base is always quiet. No row gets more forks for being undecided. */
    static List<Outcome> outcomes(Fault fault, boolean busy, int comparisons) {
        Random random = new Random(2L * fault.ordinal() + (busy ? 1 : 0));
        return IntStream.range(0, comparisons)
                .mapToObj(_ -> Comparison.of(
                                new PairedSimulation(random, Fault.NONE, false).run(),
                                new PairedSimulation(random, fault, busy).run(),
                                Policy.DEFAULT)
                        .outcome())
                .toList();
    }

    private Run run() {
        List<Row> rows = new ArrayList<>();
        IntStream.range(0, BENCHMARKS).forEach(benchmark -> rows.addAll(benchmark(benchmark)));
        return new Run("made up", "made up", rows, List.of(), List.of());
    }

    private List<Row> benchmark(int benchmark) {
        double floor = 12.5 * speed * fault.shared;
        double[] twin = IntStream.range(0, MAX_FORKS)
                .mapToDouble(_ -> floor * mode(busy ? 0.4 : 0.15, 1.2, 1.9) * scatter(0.01))
                .toArray();
        List<Fault> faults = new ArrayList<>();
        List<double[]> times = new ArrayList<>();
        for (int i = 0; i < BINDINGS.size(); i++) {
            Fault own = fault.everyRow || benchmark + i == 0 ? fault : Fault.NONE;
            double added = floor * (0.8 - 0.2 * i) / (1 + benchmark % 3);
            faults.add(own);
            times.add(Arrays.stream(twin)
                    .map(c -> (c + added * mode(0.3, 1.1, 1.8)) * own.binding * scatter(0.01))
                    .toArray());
        }
        int forks = forksForPrecision(times, twin);
        double[] c = Arrays.copyOf(twin, forks);
        List<Row> rows = new ArrayList<>();
        for (int i = 0; i < BINDINGS.size(); i++) {
            rows.add(paired(benchmark, i, Arrays.copyOf(times.get(i), forks), c, faults.get(i)));
        }
        rows.add(row(benchmark, "c", List.of(score(Arrays.copyOf(twin, 2), fault))));
        return rows;
    }

    private static int forksForPrecision(List<double[]> times, double[] twin) {
        return IntStream.iterate(MIN_FORKS, forks -> forks < MAX_FORKS, forks -> forks + BINDINGS.size())
                .filter(forks -> times.stream().allMatch(time -> {
                    Estimate ratio = PairedTimes.of(Arrays.copyOf(time, forks), Arrays.copyOf(twin, forks))
                            .ratio();
                    return ratio.halfWidth() <= PRECISION * ratio.value();
                }))
                .findFirst()
                .orElse(MAX_FORKS);
    }

    private Row paired(int benchmark, int binding, double[] time, double[] twin, Fault own) {
        int ownForks = time.length / BINDINGS.size();
        // The last benchmark is so small that one instruction is beyond the threshold.
        double twinCount = benchmark == BENCHMARKS - 1 ? 10 : 500;
        double[] counts = IntStream.range(0, ownForks)
                .mapToDouble(_ -> Math.rint(1.2 * twinCount * own.instructions)
                        + (random.nextDouble() < 0.1 ? 1 + random.nextInt(2) : 0))
                .toArray();
        double[] ratios = IntStream.range(0, time.length)
                .mapToDouble(i -> time[i] / twin[i])
                .toArray();
        return row(
                benchmark,
                BINDINGS.get(binding),
                List.of(
                        score(Arrays.copyOf(time, ownForks), own),
                        metric(Metric.PAIRED_METHOD, "version", 3),
                        metric(Metric.PAIRED_RATIO, "x", ratios),
                        metric(Metric.PAIRED_BINDING, "ns/op", time),
                        metric(Metric.PAIRED_C, "ns/op", twin),
                        metric(Metric.PAIRED_ALLOC, "B/op", new double[ownForks]),
                        metric(Metric.PAIRED_INSTRUCTIONS, "#/op", counts),
                        metric(Metric.PAIRED_C_INSTRUCTIONS, "#/op", twinCount)));
    }

    private Metric score(double[] times, Fault own) {
        return metric(
                Metric.PRIMARY,
                "ns/op",
                Arrays.stream(times)
                        .map(time -> time * own.score * scatter(0.05))
                        .toArray());
    }

    private Row row(int benchmark, String binding, List<Metric> metrics) {
        RowKey key = new RowKey("a.B.m" + benchmark, Mode.AVERAGE_TIME, 1, Map.of(RowKey.BINDING, binding), "25");
        return new Row(key, "", "", metrics, false, busy ? Map.of(Row.BUSY, "other work") : Map.of());
    }

    private static Metric metric(String name, String unit, double... forks) {
        return new Metric(
                name,
                unit,
                Arrays.stream(forks).average().orElseThrow(),
                Arrays.stream(forks).mapToObj(Fork::of).toList());
    }

    private double mode(double chance, double least, double most) {
        return random.nextDouble() < chance ? random.nextDouble(least, most) : 1;
    }

    private double scatter(double deviation) {
        return Math.exp(deviation * random.nextGaussian());
    }
}
