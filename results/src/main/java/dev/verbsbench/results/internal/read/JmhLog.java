package dev.verbsbench.results.internal.read;

import dev.verbsbench.results.internal.model.Mode;
import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.model.RowKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads JMH's console output: the scores from its closing table, and names, JDK and forks from the lines above it. */
final class JmhLog {
    private static final String MODE = "# Benchmark mode: ";
    private static final String BENCHMARK = "# Benchmark: ";
    private static final Pattern VM = Pattern.compile("# VM version: JDK ([^,]++),? ?(.*)");
    private static final Pattern THREADS = Pattern.compile("# Threads: (\\d{1,9})");
    private static final Pattern MEASUREMENT = Pattern.compile("# Measurement: (\\d{1,9})");
    private static final Map<String, Mode> MODES = Map.of(
            "Throughput",
            Mode.THROUGHPUT,
            "Average",
            Mode.AVERAGE_TIME,
            "Sampling",
            Mode.SAMPLE_TIME,
            "Single",
            Mode.SINGLE_SHOT);

    private JmhLog() {}

    static boolean isIn(Lines lines) {
        return lines.all().stream().anyMatch(line -> line.contains(MODE) || line.contains("# JMH version: "));
    }

    static ResultFile read(Lines lines) {
        List<Printed> table = JmhTable.read(lines)
                .orElseThrow(
                        () -> lines.place(lines.size() - 1)
                                .refuse(
                                        "the log ends before JMH's table of results; it is truncated, or the run did not finish"));
        List<LogSection> sections = sections(lines);
        Map<RowKey, List<LogSection>> unused = new LinkedHashMap<>();
        sections.stream()
                .filter(section -> section.measured() || !section.failed())
                .forEach(section -> unused.computeIfAbsent(asInTable(section.key()), _ -> new ArrayList<>())
                        .add(section));
        List<Row> rows = new ArrayList<>();
        for (Printed.Group group : Printed.group(table)) {
            RowKey key = group.primary().key();
            List<LogSection> candidates = unused.getOrDefault(asInTable(key), new ArrayList<>());
            Optional<LogSection> section = candidates.stream()
                    .filter(candidate -> key.abridges(candidate.key()))
                    .findFirst();
            section.ifPresent(candidates::remove);
            rows.add(section.map(found -> found.complete(group)).orElseGet(group::toRow));
        }
        Optional<LogSection> lost = unused.values().stream()
                .flatMap(List::stream)
                .filter(section -> !section.failed())
                .findFirst();
        if (lost.isPresent()) {
            throw lost.get()
                    .place()
                    .refuse(lost.get().key().describe()
                            + " ran, but the table of results lacks it; the log is truncated");
        }
        return new ResultFile(
                rows,
                sections.stream()
                        .filter(LogSection::failed)
                        .map(section -> section.key().describe() + " failed")
                        .toList());
    }

    /** The table shows a parameter whose value is "N/A" like one that is absent. */
    private static RowKey asInTable(RowKey key) {
        Map<String, String> params = new HashMap<>(key.params());
        params.values().removeIf("N/A"::equals);
        return new RowKey(key.shortName(), key.mode(), 0, params, "");
    }

    private static List<LogSection> sections(Lines lines) {
        List<LogSection> sections = new ArrayList<>();
        String jdk = "";
        String vm = "";
        int threads = 0;
        int iterations = 0;
        Mode mode = null;
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.console(i);
            String bare = line.stripLeading();
            Matcher version = VM.matcher(bare);
            if (version.matches()) {
                jdk = version.group(1);
                vm = version.group(2).replace(", ", " ");
            } else if (bare.startsWith(MODE)) {
                mode = MODES.get(bare.substring(MODE.length()).split("[ ,]", 2)[0]);
            } else if (bare.startsWith(BENCHMARK) && mode != null) {
                RowKey key = new RowKey(bare.substring(BENCHMARK.length()), mode, threads, Map.of(), jdk);
                sections.add(new LogSection(key, vm, iterations, lines.place(i)));
            } else if (!sections.isEmpty()) {
                sections.getLast().accept(bare.startsWith("#") || bare.startsWith("Iteration") ? bare : line);
            }
            threads = count(THREADS, bare, threads);
            iterations = count(MEASUREMENT, bare, iterations);
        }
        return sections;
    }

    private static int count(Pattern pattern, String line, int otherwise) {
        Matcher matcher = pattern.matcher(line);
        return matcher.lookingAt() ? Integer.parseInt(matcher.group(1)) : otherwise;
    }
}
