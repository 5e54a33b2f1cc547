package dev.verbsbench.results.internal.stats;

import dev.verbsbench.results.internal.model.Groups;
import dev.verbsbench.results.internal.model.Metric;
import dev.verbsbench.results.internal.model.RowKey;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** A line of the overhead table: one benchmark with one set of parameters, on one JDK and device, in all its bindings. */
public record OverheadLine(List<Overhead> overheads) {
    /** The lines of a benchmark stay together, with the JDKs in the order given. */
    public static List<OverheadLine> of(List<Overhead> overheads, List<String> jdks) {
        return Groups.by(overheads, overhead -> new OverheadLine(List.of(overhead)).withoutJdk()).stream()
                .flatMap(group -> Groups.by(group, overhead -> overhead.key().jdk()).stream()
                        .map(OverheadLine::new)
                        .sorted(Comparator.comparingInt(
                                line -> jdks.indexOf(line.key().jdk()))))
                .toList();
    }

    /** Those of the bindings that the rows have. The twin against itself only checks the method, and comes last. */
    public static List<String> columns(List<Overhead> overheads, List<String> bindings) {
        return bindings.stream()
                .filter(binding -> overheads.stream()
                        .anyMatch(overhead -> overhead.key().binding().equals(binding)))
                .sorted(Comparator.comparing(Metric::isTwin))
                .toList();
    }

    /** Leaves the twin out, unless it is all there is. */
    public static List<String> withoutTwin(List<String> columns) {
        return columns.stream()
                .filter(binding -> columns.size() == 1 || !Metric.isTwin(binding))
                .toList();
    }

    public RowKey key() {
        return overheads.getFirst().key().withoutBinding();
    }

    public String device() {
        return overheads.getFirst().row().device();
    }

    /** What the lines of one benchmark on several JDKs share. */
    public List<Object> withoutJdk() {
        return List.of(key().withJdk(""), device());
    }

    public Optional<Overhead> in(String binding) {
        return overheads.stream()
                .filter(overhead -> overhead.key().binding().equals(binding))
                .findFirst();
    }

    public double cNsPerOp() {
        return overheads.getFirst().cNsPerOp();
    }
}
