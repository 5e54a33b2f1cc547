package dev.verbsbench.bench.launcher.plan;

import dev.verbsbench.bench.binding.Bindings;
import dev.verbsbench.bench.fork.Declaration;
import dev.verbsbench.bench.fork.DeclaredParam;
import dev.verbsbench.bench.fork.ThreadRole;
import dev.verbsbench.results.BadInputException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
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
    private Selection() {}

    /** With {@code varied}, the suite's variations come too, unless they vary a parameter that the user has given. */
    public static List<PlannedRow> of(List<String> jmhArguments, Suite suite, boolean varied, Bindings bindings) {
        JmhArguments jmh = JmhArguments.parse(jmhArguments);
        Set<BenchmarkListEntry> entries = benchmarks(jmh, suite);
        Set<String> given = givenParameters(jmh, entries);
        Set<PlannedRow> rows = new LinkedHashSet<>();
        for (BenchmarkListEntry entry : entries) {
            Declaration declared = Declaration.of(entry.getUsername()).checked();
            Effort effort = suite.effortFor(entry).overriddenBy(jmh);
            List<Map<String, String>> variations = new ArrayList<>(List.of(Map.of()));
            if (varied) {
                variations.addAll(suite.variationsOf(declared));
            }
            variations.removeIf(variation -> !Collections.disjoint(variation.keySet(), given));
            for (Mode mode : modes(jmh, declared.timesEveryOperation() ? Mode.SampleTime : entry.getMode())) {
                for (Map<String, String> variation : variations) {
                    int threads = Integer.parseInt(variation.getOrDefault(Declaration.THREADS, "0"));
                    PlannedRow bare = new PlannedRow(entry.getUsername(), mode, new TreeMap<>(), threads, effort);
                    rows.addAll(combinations(bare, values(declared, jmh, suite, variation, bindings)));
                }
            }
        }
        return List.copyOf(rows);
    }

    /** Every row that a run of the suite could have, with the benchmarks that run only when named. */
    public static List<PlannedRow> everyRowOf(Suite suite) {
        Stream<String> names = find(List.of(), List.of()).stream()
                .flatMap(entry -> Declaration.of(entry.getUsername()).onlyWhenNamed().stream());
        return of(
                suite == Suite.QUICK
                        ? List.of()
                        : Stream.concat(Stream.of("."), names).toList(),
                suite,
                true,
                Bindings.bundled());
    }

    private static Set<BenchmarkListEntry> benchmarks(JmhArguments jmh, Suite suite) {
        Set<BenchmarkListEntry> entries = new TreeSet<>(find(jmh.patterns(), jmh.getExcludes()));
        if (entries.isEmpty()) {
            throw new BadInputException("no benchmark matches " + jmh.patterns()
                    + (jmh.getExcludes().isEmpty() ? "" : " without " + jmh.getExcludes())
                    + "; choose from: "
                    + find(List.of(), List.of()).stream()
                            .map(entry -> className(entry.getUsername()))
                            .distinct()
                            .sorted()
                            .collect(Collectors.joining(", "))
                    + " (--help lists the commands)");
        }
        if (jmh.patterns().isEmpty() && suite == Suite.QUICK) {
            entries.removeIf(entry -> !Declaration.of(entry.getUsername()).isQuick());
        }
        if (entries.isEmpty()) {
            throw new BadInputException("-e leaves nothing of the quick suite; give a REGEX, or another --suite");
        }
        String first = entries.iterator().next().getUsername();
        entries.removeIf(entry -> !isNamedIfItMustBe(entry.getUsername(), jmh.patterns()));
        if (entries.isEmpty()) {
            throw new BadInputException(ThreadRole.shortName(first)
                    + " can disturb a network, so it runs only when named; use the pattern " + className(first));
        }
        return entries;
    }

    /** The names that the user has set, each of which some selected benchmark must have. */
    private static Set<String> givenParameters(JmhArguments jmh, Set<BenchmarkListEntry> entries) {
        Set<String> known = new TreeSet<>();
        entries.forEach(entry -> known.addAll(entry.getParams().orElse(Map.of()).keySet()));
        Set<String> given = new TreeSet<>(jmh.parameters().keySet());
        for (String name : given) {
            if (!known.contains(name)) {
                throw new BadInputException("the selected benchmarks have no parameter '" + name + "'; choose from: "
                        + String.join(", ", known));
            }
        }
        if (jmh.getThreads().hasValue() || jmh.getThreadGroups().hasValue()) {
            given.add(Declaration.THREADS);
        }
        return given;
    }

    private static String className(String benchmark) {
        return ThreadRole.shortName(benchmark).split("\\.", 2)[0];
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
        return Declaration.of(benchmark)
                .onlyWhenNamed()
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

    private static Collection<Mode> modes(JmhArguments jmh, Mode usual) {
        if (jmh.getBenchModes().contains(Mode.All)) {
            return EnumSet.complementOf(EnumSet.of(Mode.All));
        }
        return jmh.getBenchModes().isEmpty() ? List.of(usual) : EnumSet.copyOf(jmh.getBenchModes());
    }

    /** The values of each parameter: the user's, else the variation's, else the suite's. The binding comes last. */
    private static Map<String, Collection<String>> values(
            Declaration declared, JmhArguments jmh, Suite suite, Map<String, String> variation, Bindings bindings) {
        Map<String, Collection<String>> values =
                new TreeMap<>(Comparator.<String, Boolean>comparing(DeclaredParam.BINDING::equals)
                        .thenComparing(Comparator.naturalOrder()));
        declared.params().forEach((name, param) -> {
            List<String> usual;
            if (variation.containsKey(name)) {
                usual = List.of(variation.get(name));
            } else if (param.isBinding()) {
                usual = bindings.inSuite(declared.loops(), suite == Suite.QUICK);
            } else {
                usual = variation.isEmpty()
                        ? suite.valuesOf(param)
                        : param.standard().subList(0, 1);
            }
            Collection<String> chosen = jmh.getParameter(name).orElse(usual);
            for (String value : chosen) {
                param.objection(value, bindings).ifPresent(objection -> {
                    throw new BadInputException(objection);
                });
            }
            values.put(name, chosen);
        });
        return values;
    }

    private static List<PlannedRow> combinations(PlannedRow bare, Map<String, Collection<String>> values) {
        List<PlannedRow> rows = List.of(bare);
        for (Map.Entry<String, Collection<String>> param : values.entrySet()) {
            rows = rows.stream()
                    .flatMap(row -> param.getValue().stream().map(value -> row.with(param.getKey(), value)))
                    .toList();
        }
        return rows;
    }
}
