package dev.verbsbench.results.internal.model;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What makes a row of results the row it is.
 *
 * @param threads 0 if the input does not say, as in JMH's text table
 * @param params all parameters, sorted by name, {@code binding} among them
 * @param jdk the run folder's label for the JDK, or else its version, or else empty
 * @param pair who measured it in a job of many ranks; only the ranks tell keys apart, and not the hosts
 */
public record RowKey(String benchmark, Mode mode, int threads, Map<String, String> params, String jdk, Pair pair) {
    public static final String BINDING = "binding";

    /** What the names of perftest's rows start with. */
    public static final String PERFTEST = "c-tools.perftest.";

    /** The same for rows in ibv_rc_pingpong's format. */
    public static final String IBVERBS = "c-tools.ibverbs.";

    private static final Pattern NUMBER = Pattern.compile("-?\\d{1,18}(\\.\\d{1,18})?");

    public RowKey {
        params = Collections.unmodifiableSortedMap(new TreeMap<>(params));
    }

    public RowKey(String benchmark, Mode mode, int threads, Map<String, String> params, String jdk) {
        this(benchmark, mode, threads, params, jdk, Pair.NONE);
    }

    /** The {@code binding} parameter, or empty. */
    public String binding() {
        return params.getOrDefault(BINDING, "");
    }

    /** The parameters other than {@code binding}, as {@code key=value} joined by semicolons. */
    public String paramsText() {
        return params.entrySet().stream()
                .filter(param -> !param.getKey().equals(BINDING))
                .map(param -> escape(param.getKey()) + "=" + escape(param.getValue()))
                .collect(Collectors.joining(";"));
    }

    /** NaN if the row lacks the parameter, or its value is not a number. */
    public double number(String param) {
        return parseNumber(params.getOrDefault(param, ""));
    }

    static double parseNumber(String text) {
        return NUMBER.matcher(text).matches() ? Double.parseDouble(text) : Double.NaN;
    }

    /** The class and the method, without the package. */
    public String shortName() {
        return benchmark.substring(benchmark.lastIndexOf('.', benchmark.lastIndexOf('.') - 1) + 1);
    }

    /** Whether the row was read from a C tool's output and not from JMH's. No Java package has such a name. */
    public boolean isFromCTool() {
        return benchmark.startsWith(PERFTEST) || benchmark.startsWith(IBVERBS);
    }

    /** Whether the pattern is found in the name, or in the name followed by a space and all parameters. */
    public boolean matches(Pattern pattern) {
        return pattern.matcher(benchmark).find()
                || pattern.matcher(searchText()).find();
    }

    /** The name, a space and all parameters. */
    public String searchText() {
        return benchmark + " "
                + params.entrySet().stream().map(Object::toString).collect(Collectors.joining(";"));
    }

    public RowKey withJdk(String label) {
        return new RowKey(benchmark, mode, threads, params, label, pair);
    }

    public RowKey withPair(Pair other) {
        return new RowKey(benchmark, mode, threads, params, jdk, other);
    }

    public RowKey withParams(Map<String, String> others) {
        return new RowKey(benchmark, mode, threads, others, jdk, pair);
    }

    public RowKey with(String param, String value) {
        Map<String, String> others = new TreeMap<>(params);
        others.put(param, value);
        return withParams(others);
    }

    public RowKey without(String param) {
        Map<String, String> others = new TreeMap<>(params);
        others.remove(param);
        return withParams(others);
    }

    public RowKey withoutBinding() {
        return without(BINDING);
    }

    /** Whether this may be the other's name in JMH's text table, which drops or shortens the package and has no threads. */
    public boolean abridges(RowKey full) {
        List<String> brief = List.of(benchmark.split("\\.", -1)).reversed();
        List<String> whole = List.of(full.benchmark.split("\\.", -1)).reversed();
        return threads == 0
                && brief.size() <= whole.size()
                && IntStream.range(0, brief.size()).allMatch(i -> whole.get(i).startsWith(brief.get(i)));
    }

    /** The row as a message names it. */
    public String describe() {
        return benchmark + (params.isEmpty() ? "" : " " + params) + " (" + mode.label()
                + (jdk.isEmpty() ? "" : ", JDK " + jdk) + (pair.isPresent() ? ", pair " + pair.label() : "") + ")";
    }

    /** A map's own hash adds those of its entries, which makes the points of a parameter grid collide. */
    @Override
    public int hashCode() {
        int hash = Objects.hash(benchmark, mode.label(), threads, jdk, pair.client(), pair.server());
        for (String value : params.values()) {
            hash = 1_000_003 * hash + value.hashCode();
        }
        return hash;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof RowKey key
                && benchmark.equals(key.benchmark)
                && mode == key.mode
                && threads == key.threads
                && params.equals(key.params)
                && jdk.equals(key.jdk)
                && pair.client() == key.pair.client()
                && pair.server() == key.pair.server();
    }

    private static String escape(String text) {
        return text.replace("\\", "\\\\").replace(";", "\\;");
    }
}
