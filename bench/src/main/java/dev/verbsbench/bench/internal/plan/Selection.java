package dev.verbsbench.bench.internal.plan;

import dev.verbsbench.bench.internal.binding.Binding;
import dev.verbsbench.results.BadInputException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.runner.BenchmarkList;
import org.openjdk.jmh.runner.BenchmarkListEntry;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.VerboseMode;

/** The rows that the user's patterns and parameters select. JMH would ignore a misspelt name; this refuses it. */
public final class Selection {
    private Selection() {}

    public static List<Row> of(List<String> jmhArguments, Suite suite) {
        JmhArguments jmh = JmhArguments.parse(jmhArguments);
        Set<BenchmarkListEntry> entries = find(jmh.patterns(), jmh.getExcludes());
        if (entries.isEmpty()) {
            throw new BadInputException("no benchmark matches " + jmh.patterns()
                    + (jmh.getExcludes().isEmpty() ? "" : " without " + jmh.getExcludes())
                    + "; choose from: "
                    + find(List.of(), List.of()).stream()
                            .map(entry -> Row.family(entry.getUsername()))
                            .distinct()
                            .collect(Collectors.joining(", "))
                    + " (--help lists the commands)");
        }
        Set<String> known = new TreeSet<>();
        entries.forEach(entry -> known.addAll(annotated(entry).keySet()));
        Set<String> given = new HashSet<>();
        for (String name : JmhArguments.parameterNames(jmhArguments)) {
            if (!known.contains(name)) {
                throw new BadInputException("the selected benchmarks have no parameter '" + name + "'; choose from: "
                        + String.join(", ", known));
            }
            given.add(name);
        }
        given.forEach(name -> jmh.getParameter(name).orElse(List.of()).forEach(value -> check(name, value)));

        List<Row> rows = new ArrayList<>();
        for (BenchmarkListEntry entry : entries) {
            for (Mode mode : modes(jmh, entry)) {
                combinations(entry, jmh, suite).forEach(params -> rows.add(new Row(entry.getUsername(), mode, params)));
            }
        }
        return rows.stream()
                .filter(row -> !jmh.patterns().isEmpty() || !suite.omitted().contains(row.shortName()))
                .distinct()
                .toList();
    }

    private static Set<BenchmarkListEntry> find(List<String> includes, List<String> excludes) {
        try {
            return BenchmarkList.defaultList()
                    .find(OutputFormatFactory.createFormatInstance(System.err, VerboseMode.SILENT), includes, excludes);
        } catch (PatternSyntaxException e) {
            throw new BadInputException("'" + e.getPattern() + "' is no regular expression (" + e.getDescription()
                    + "); -l lists the benchmarks");
        }
    }

    private static Map<String, String[]> annotated(BenchmarkListEntry entry) {
        return entry.getParams().orElse(Map.of());
    }

    private static Collection<Mode> modes(JmhArguments jmh, BenchmarkListEntry entry) {
        if (jmh.getBenchModes().contains(Mode.All)) {
            return EnumSet.complementOf(EnumSet.of(Mode.All));
        }
        return jmh.getBenchModes().isEmpty() ? List.of(entry.getMode()) : EnumSet.copyOf(jmh.getBenchModes());
    }

    private static List<SortedMap<String, String>> combinations(
            BenchmarkListEntry entry, JmhArguments jmh, Suite suite) {
        List<SortedMap<String, String>> all = List.of(new TreeMap<>());
        Comparator<String> bindingLast =
                Comparator.<String, Boolean>comparing(Row.BINDING::equals).thenComparing(Comparator.naturalOrder());
        for (String name :
                annotated(entry).keySet().stream().sorted(bindingLast).toList()) {
            List<String> defaults = suite.values(
                    Row.family(entry.getUsername()),
                    name,
                    List.of(annotated(entry).get(name)));
            List<SortedMap<String, String>> longer = new ArrayList<>();
            for (SortedMap<String, String> partial : all) {
                for (String value : jmh.getParameter(name).orElse(defaults)) {
                    SortedMap<String, String> params = new TreeMap<>(partial);
                    params.put(name, value);
                    longer.add(params);
                }
            }
            all = longer;
        }
        return all;
    }

    private static void check(String name, String value) {
        switch (name) {
            case Row.BINDING -> oneOf(name, value, Binding.NAMES);
            case "pages" -> oneOf(name, value, List.of("touched", "fresh"));
            case "inline", "signalled" -> oneOf(name, value, List.of("true", "false"));
            case "size" -> whole(name, value, "0|[1-9]\\d{0,14}", "a whole number of bytes, such as 4096");
            case "batch" -> whole(name, value, "[1-9]\\d{0,5}", "a whole number from 1, such as 16");
            default -> throw new IllegalStateException("the parameter " + name + " has no check");
        }
    }

    private static void oneOf(String name, String value, List<String> choices) {
        if (!choices.contains(value)) {
            throw new BadInputException(
                    name + " cannot be '" + value + "'; choose from: " + String.join(", ", choices));
        }
    }

    private static void whole(String name, String value, String form, String wanted) {
        if (!value.matches(form)) {
            throw new BadInputException(name + " cannot be '" + value + "'; give " + wanted);
        }
    }
}
