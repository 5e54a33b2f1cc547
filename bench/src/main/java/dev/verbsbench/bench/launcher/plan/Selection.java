package dev.verbsbench.bench.launcher.plan;

import dev.verbsbench.bench.binding.Bindings;
import dev.verbsbench.bench.fork.ThreadRole;
import dev.verbsbench.results.BadInputException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.runner.BenchmarkList;
import org.openjdk.jmh.runner.BenchmarkListEntry;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.VerboseMode;

/** The rows that the user's patterns and parameters select. JMH would ignore a misspelt name; this refuses it. */
public final class Selection {
    private static final Allowed BINDINGS = Allowed.oneOf(Bindings.names().toArray(String[]::new));

    private Selection() {}

    /** With {@code varied}, the suite's variations come too, unless they vary a parameter that the user has given. */
    public static List<PlannedRow> of(List<String> jmhArguments, Suite suite, boolean varied) {
        JmhArguments jmh = JmhArguments.parse(jmhArguments);
        Set<BenchmarkListEntry> entries = new TreeSet<>(find(jmh.patterns(), jmh.getExcludes()));
        if (entries.isEmpty()) {
            throw new BadInputException("no benchmark matches " + jmh.patterns()
                    + (jmh.getExcludes().isEmpty() ? "" : " without " + jmh.getExcludes())
                    + "; choose from: "
                    + find(List.of(), List.of()).stream()
                            .map(entry -> PlannedRow.family(entry.getUsername()))
                            .distinct()
                            .sorted()
                            .collect(Collectors.joining(", "))
                    + " (--help lists the commands)");
        }
        // The quick suite would take a parameter of a benchmark that it leaves out, and do nothing with it.
        entries.removeIf(entry -> jmh.patterns().isEmpty()
                && suite == Suite.QUICK
                && !Family.of(PlannedRow.family(entry.getUsername()))
                        .isQuick(ThreadRole.shortName(entry.getUsername())));
        List<String> matched =
                entries.stream().map(BenchmarkListEntry::getUsername).toList();
        entries.removeIf(entry -> !isNamedIfItMustBe(entry.getUsername(), jmh.patterns()));
        if (entries.isEmpty()) {
            throw new BadInputException(
                    matched.isEmpty()
                            ? "-e leaves nothing of the quick suite; give a REGEX, or another --suite"
                            : ThreadRole.shortName(matched.getFirst())
                                    + " can disturb a network, so it runs only when named; use the pattern "
                                    + PlannedRow.family(matched.getFirst()));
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
        if (jmh.getThreads().hasValue() || jmh.getThreadGroups().hasValue()) {
            given.add(PlannedRow.THREADS);
        }
        List<PlannedRow> rows = new ArrayList<>();
        for (BenchmarkListEntry entry : entries) {
            String benchmark = ThreadRole.shortName(entry.getUsername());
            Family family = Family.of(PlannedRow.family(entry.getUsername()));

            List<Map<String, String>> settings = new ArrayList<>(List.of(Map.of()));
            if (varied) {
                settings.addAll(family.variations(suite, benchmark));
            }
            settings.removeIf(setting -> !Collections.disjoint(setting.keySet(), given));
            for (Mode mode : modes(jmh, entry)) {
                for (Map<String, String> setting : settings) {
                    combinations(values(entry, jmh, suite, setting))
                            .forEach(params -> rows.add(new PlannedRow(
                                    entry.getUsername(),
                                    mode,
                                    params,
                                    Integer.parseInt(setting.getOrDefault(PlannedRow.THREADS, "0")))));
                }
            }
        }
        return rows.stream().distinct().toList();
    }

    /** The benchmarks that the patterns of {@code -wmb} select, each as a pattern that matches no other. */
    static List<String> warmups(List<String> patterns) {
        return patterns.isEmpty()
                ? List.of()
                : find(patterns, List.of()).stream()
                        .map(BenchmarkListEntry::getUsername)
                        .filter(benchmark -> isNamedIfItMustBe(benchmark, patterns))
                        .distinct()
                        .map(benchmark -> "^" + Pattern.quote(benchmark) + "$")
                        .toList();
    }

    private static boolean isNamedIfItMustBe(String benchmark, List<String> patterns) {
        String className = PlannedRow.family(benchmark);
        return Family.of(className)
                .onlyWhenNamed(className)
                .map(word -> patterns.stream().anyMatch(pattern -> spellsOut(pattern, word, benchmark)))
                .orElse(true);
    }

    /**
     * Whether the pattern matches by every letter of the word. That it contains the word is not enough: {@code
     * RawEthRule|Send} would match {@code RawEthSend} just the same under another name.
     */
    private static boolean spellsOut(String pattern, String word, String benchmark) {
        int start = benchmark.indexOf(word);
        List<Integer> matches = matchBounds(pattern, benchmark);
        return pattern.contains(word)
                && !matches.isEmpty()
                && IntStream.range(start, start + word.length())
                        .mapToObj(i -> benchmark.substring(0, i) + "_" + benchmark.substring(i + 1))
                        .noneMatch(misspelt -> matchBounds(pattern, misspelt).equals(matches));
    }

    private static List<Integer> matchBounds(String pattern, String text) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .flatMap(match -> Stream.of(match.start(), match.end()))
                .toList();
    }

    private static Set<BenchmarkListEntry> find(List<String> includes, List<String> excludes) {
        try {
            return BenchmarkList.defaultList()
                    .find(OutputFormatFactory.createFormatInstance(System.err, VerboseMode.SILENT), includes, excludes);
        } catch (PatternSyntaxException e) {
            throw new BadInputException("'" + e.getPattern() + "' is no regular expression (" + e.getDescription()
                    + "); `-l .` lists the benchmarks");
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

    /** The values of each parameter: the user's, else the variation's, else the suite's. */
    private static Map<String, Collection<String>> values(
            BenchmarkListEntry entry, JmhArguments jmh, Suite suite, Map<String, String> variation) {
        String className = PlannedRow.family(entry.getUsername());
        Family family = Family.of(className);
        Map<String, Collection<String>> values =
                new TreeMap<>(Comparator.<String, Boolean>comparing(PlannedRow.BINDING::equals)
                        .thenComparing(Comparator.naturalOrder()));
        annotated(entry).forEach((name, annotated) -> {
            List<String> usual = family.values(suite, className, name, List.of(annotated));
            if (!variation.isEmpty() && !name.equals(PlannedRow.BINDING)) {
                usual = List.of(variation.getOrDefault(name, annotated[0]));
            }
            Allowed allowed = name.equals(PlannedRow.BINDING)
                    ? BINDINGS
                    : Objects.requireNonNull(family.parameters().get(name), name);
            Collection<String> chosen = jmh.getParameter(name).orElse(usual);
            chosen.forEach(value -> allowed.check(name, value));
            values.put(name, chosen);
        });
        return values;
    }

    private static List<SortedMap<String, String>> combinations(Map<String, Collection<String>> values) {
        List<SortedMap<String, String>> all = List.of(new TreeMap<>());
        for (Map.Entry<String, Collection<String>> parameter : values.entrySet()) {
            List<SortedMap<String, String>> longer = new ArrayList<>();
            for (SortedMap<String, String> partial : all) {
                for (String value : parameter.getValue()) {
                    SortedMap<String, String> params = new TreeMap<>(partial);
                    params.put(parameter.getKey(), value);
                    longer.add(params);
                }
            }
            all = longer;
        }
        return all;
    }
}
