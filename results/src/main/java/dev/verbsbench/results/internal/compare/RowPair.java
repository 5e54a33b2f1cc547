package dev.verbsbench.results.internal.compare;

import dev.verbsbench.results.internal.model.Metric;
import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.model.RowKey;
import dev.verbsbench.results.internal.model.Run;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A row of the base and its counterpart; at least one of them is there. */
public record RowPair(Optional<Row> base, Optional<Row> next) {
    private static final Pattern WHOLE_NUMBER = Pattern.compile("^(\\d++)\\.0$");

    Row any() {
        return next.or(() -> base).orElseThrow();
    }

    boolean isWhole() {
        return base.isPresent() && next.isPresent();
    }

    /** Whether both sides were timed beside C. A twin says nothing about the machine if the driver changed under it. */
    boolean hasTwins() {
        return isWhole() && hasTwin(base.get()) && hasTwin(next.get()) && !differsInDriver();
    }

    private static boolean hasTwin(Row row) {
        return row.metric(Metric.PAIRED_RATIO).isPresent()
                && Arrays.stream(TwinTimes.forks(row)).min().orElse(0) > 0;
    }

    /** Whether this is the row of the binding {@code c}, which the others are paired with. */
    boolean isOfC() {
        return Stream.concat(base.stream(), next.stream())
                .allMatch(row -> Metric.isTwin(row.key().binding()));
    }

    boolean differsInDriver() {
        return Row.DRIVER.stream().anyMatch(this::differsIn);
    }

    /** The settings of the connection's path in which two rows from a NIC differ. */
    List<String> pathDifferences() {
        if (!bothHave(Row.ON_NIC)) {
            return List.of();
        }
        // The key is recorded only where one was chosen. Another index may hold the same key.
        String partition = bothHave("P_Key") ? "P_Key" : "P_Key index";
        return Stream.of("MTU", "service level", "traffic class", partition, "loopback")
                .filter(this::differsIn)
                .toList();
    }

    private boolean bothHave(String setting) {
        return isWhole()
                && base.get().settings().containsKey(setting)
                && next.get().settings().containsKey(setting);
    }

    boolean differsInCpu() {
        return differsIn("CPU");
    }

    boolean differsInPairing() {
        return base.orElseThrow().pairingMethod() != next.orElseThrow().pairingMethod();
    }

    private boolean differsIn(String setting) {
        return Stream.concat(base.stream(), next.stream())
                        .flatMap(row -> Stream.ofNullable(row.settings().get(setting)))
                        .distinct()
                        .count()
                > 1;
    }

    /** Which side's machine was busy, in words, or empty. */
    String busy() {
        boolean before = base.filter(row -> !row.busy().isEmpty()).isPresent();
        boolean after = next.filter(row -> !row.busy().isEmpty()).isPresent();
        if (before && after) {
            return "both runs' machines were busy";
        }
        return before || after ? "the " + (before ? "base" : "new") + " run's machine was busy" : "";
    }

    /** Pairs rows on name, mode, threads and parameters, on the JDK unless each side has just one, and on the binding unless the sides name theirs. */
    static List<RowPair> match(Run base, Run next, Sides sides) {
        boolean ignoreJdk = base.hasOneJdk() && next.hasOneJdk();
        Function<Row, RowKey> key = row -> {
            RowKey rest = sides.namesBindings() ? row.key().withoutBinding() : row.key();
            return ignoreJdk ? rest.withJdk("") : rest;
        };
        IdentityHashMap<Row, Row> partners = new IdentityHashMap<>();
        pairUp(base, next, partners, row -> List.of(key.apply(row), row.device()), (_, _) -> true);
        pairUp(base, next, partners, key::apply, (_, _) -> true);
        pairUp(base, next, partners, row -> abridged(key.apply(row)), RowPair::sameBenchmark);
        IdentityHashMap<Row, Row> bases = new IdentityHashMap<>();
        partners.forEach((nextRow, baseRow) -> bases.put(baseRow, nextRow));
        return Stream.concat(
                        base.rows().stream()
                                .map(row -> new RowPair(Optional.of(row), Optional.ofNullable(bases.get(row)))),
                        next.rows().stream()
                                .filter(row -> !partners.containsKey(row))
                                .map(row -> new RowPair(Optional.empty(), Optional.of(row))))
                .toList();
    }

    /** Pairs the rows still free that are alone on their side with a key. */
    private static void pairUp(
            Run base,
            Run next,
            IdentityHashMap<Row, Row> partners,
            Function<Row, Object> key,
            BiPredicate<RowKey, RowKey> fits) {
        Set<Row> taken = Collections.newSetFromMap(new IdentityHashMap<>());
        taken.addAll(partners.values());
        Map<Object, List<Row>> bases =
                base.rows().stream().filter(row -> !taken.contains(row)).collect(Collectors.groupingBy(key));
        next.rows().stream()
                .filter(row -> !partners.containsKey(row))
                .collect(Collectors.groupingBy(key))
                .forEach((shared, rows) -> {
                    List<Row> candidates = bases.getOrDefault(shared, List.of());
                    if (rows.size() == 1
                            && candidates.size() == 1
                            && fits.test(
                                    candidates.getFirst().key(), rows.getFirst().key())) {
                        partners.put(rows.getFirst(), candidates.getFirst());
                    }
                });
    }

    /** What is left of a key in JMH's text table, or in a CSV saved again with another letter case or 8.0 for 8. */
    private static RowKey abridged(RowKey key) {
        Map<String, String> params = new HashMap<>();
        key.params()
                .forEach((name, value) -> params.put(
                        name.toLowerCase(Locale.ROOT),
                        WHOLE_NUMBER.matcher(value).replaceFirst("$1")));
        return new RowKey(key.shortName(), key.mode(), 0, params, key.jdk(), key.pair());
    }

    private static boolean sameBenchmark(RowKey first, RowKey second) {
        return first.abridges(second)
                || second.abridges(first)
                || (first.benchmark().equals(second.benchmark()) && first.threads() == second.threads());
    }
}
