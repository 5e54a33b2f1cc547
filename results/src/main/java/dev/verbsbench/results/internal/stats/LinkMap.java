package dev.verbsbench.results.internal.stats;

import dev.verbsbench.results.internal.model.Metric;
import dev.verbsbench.results.internal.model.Pair;
import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.model.RowKey;
import dev.verbsbench.results.internal.model.Run;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.math3.stat.descriptive.rank.Median;

/** One benchmark with one setting across the pairs of a job, each held against the others. */
public record LinkMap(RowKey key, List<LinkResult> links) {
    public static final String RULE =
            "A link is SLOW if it takes over 1.2 times as long as the median of the other pairs,"
                    + " and its whole 95% interval is worse than that median; it is slow? if only the first is shown."
                    + " Pairs within a host and pairs between hosts are compared apart.";

    private static final double SLOW_FROM = 1.2;

    /** What {@link #RULE} says of a link. */
    public enum Slowness {
        SLOW("SLOW"),
        PERHAPS("slow?"),
        NONE("");

        private final String label;

        Slowness(String label) {
            this.label = label;
        }

        public String label() {
            return label;
        }
    }

    /**
     * One pair's figure.
     *
     * @param cost how many times as long as the median of the others it takes; NaN if there are none
     */
    public record LinkResult(Row row, Estimate value, String unit, double cost, Slowness mark) {
        public RowKey key() {
            return row.key();
        }

        public Pair pair() {
            return row.key().pair();
        }
    }

    /** Of the latency and bandwidth rows, or of all rows in a job that has none. An ordinary run has no map. */
    public static List<LinkMap> of(List<Row> rows) {
        List<Row> ofPairs =
                rows.stream().filter(row -> row.key().pair().isPresent()).toList();
        List<Row> traffic = ofPairs.stream().filter(Row::isLatencyOrBandwidth).toList();
        Map<RowKey, List<Row>> groups = new LinkedHashMap<>();
        boolean jdksVaryByHost = Run.hasOneJdk(ofPairs)
                && ofPairs.stream().map(row -> row.key().jdk()).distinct().count() > 1;
        for (Row row : traffic.isEmpty() ? ofPairs : traffic) {
            RowKey key = row.key().withPair(Pair.NONE);
            groups.computeIfAbsent(jdksVaryByHost ? key.withJdk("") : key, _ -> new ArrayList<>())
                    .add(row);
        }
        return groups.entrySet().stream()
                .map(group -> new LinkMap(group.getKey(), links(group.getValue())))
                .toList();
    }

    public List<LinkResult> marked() {
        return links.stream().filter(link -> link.mark() != Slowness.NONE).toList();
    }

    private static List<LinkResult> links(List<Row> rows) {
        String unit = shown(rows.getFirst()).unit();
        List<LinkResult> plain = rows.stream()
                .flatMap(row -> shown(row).in(unit).stream()
                        .map(metric -> new LinkResult(row, Estimate.mean(metric), unit, Double.NaN, Slowness.NONE)))
                .toList();
        return plain.stream().map(link -> judged(link, plain)).toList();
    }

    private static LinkResult judged(LinkResult link, List<LinkResult> all) {
        double median = new Median()
                .evaluate(all.stream()
                        .filter(other -> !other.pair().equals(link.pair())
                                && other.pair().withinHost() == link.pair().withinHost())
                        .mapToDouble(other -> other.value().value())
                        .toArray());
        Estimate value = link.value();
        boolean higherIsBetter = link.row().higherIsBetter(shown(link.row()));
        double cost = higherIsBetter ? median / value.value() : value.value() / median;
        boolean certain = higherIsBetter ? value.high() < median : value.low() > median;
        Slowness ifSlow = certain ? Slowness.SLOW : Slowness.PERHAPS;
        return new LinkResult(link.row(), value, link.unit(), cost, cost > SLOW_FROM ? ifSlow : Slowness.NONE);
    }

    private static Metric shown(Row row) {
        return row.bandwidth().orElse(row.primary());
    }
}
