package dev.verbsbench.bench.launcher.cli;

import dev.verbsbench.bench.fork.counters.Profilers;
import dev.verbsbench.bench.launcher.plan.JmhArguments;
import dev.verbsbench.bench.launcher.plan.Plan;
import dev.verbsbench.bench.launcher.plan.PlannedRow;
import dev.verbsbench.bench.launcher.run.RunOptions;
import dev.verbsbench.bench.launcher.run.TaskList;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** JMH's options that print something and run nothing. */
final class JmhListings {
    private JmhListings() {}

    /** Whether the arguments asked for one of those that need no plan. */
    static boolean print(JmhArguments jmh) throws IOException {
        if (jmh.shouldHelp()) {
            jmh.showHelp();
            System.out.println("\nThese are JMH's options. --help lists verbsbench's own options and commands.");
        } else if (jmh.shouldListProfilers()) {
            jmh.listProfilers();
            System.out.print(Profilers.listing());
        } else if (jmh.shouldListResultFormats()) {
            jmh.listResultFormats();
        } else {
            return false;
        }
        return true;
    }

    /** Whether the arguments asked for {@code -l} or {@code -lp}, which show what the same command would measure. */
    static boolean printRows(Plan plan, RunOptions options) {
        if (!plan.jmh().shouldList() && !plan.jmh().shouldListWithParams()) {
            return false;
        }
        TaskList run = TaskList.dryRun(plan, options);
        System.out.println("Benchmarks:");
        Map<String, List<PlannedRow>> benchmarks = run.rows().stream()
                .collect(Collectors.groupingBy(PlannedRow::benchmark, LinkedHashMap::new, Collectors.toList()));
        benchmarks.forEach(
                (name, rows) -> System.out.print(plan.jmh().shouldList() ? name + "\n" : withParams(name, rows)));
        run.skipped().entrySet().stream()
                .map(skip -> "A run would skip rows of " + skip.getKey().shortName() + ": " + skip.getValue())
                .distinct()
                .forEach(System.err::println);
        run.tooNewLines().forEach(System.err::println);
        return true;
    }

    /** In JMH's form, where a block stands for every combination of its values. Rows that are no such product take several. */
    static String withParams(String benchmark, List<PlannedRow> rows) {
        List<Map<String, List<String>>> blocks =
                rows.stream().map(JmhListings::block).toList();
        Set<String> names = new TreeSet<>();
        blocks.forEach(block -> names.addAll(block.keySet()));
        for (String name : names) {
            blocks = joinedOn(name, blocks);
        }
        StringBuilder text = new StringBuilder();
        for (Map<String, List<String>> block : blocks) {
            text.append(benchmark).append('\n');
            block.forEach((name, values) -> text.append("  %s = {%s}\n".formatted(name, String.join(", ", values))));
        }
        return text.toString();
    }

    private static Map<String, List<String>> block(PlannedRow row) {
        Map<String, List<String>> block = new LinkedHashMap<>();
        row.params().forEach((name, value) -> block.put("param \"" + name + "\"", List.of(value)));
        block.put("mode", List.of(row.mode().shortLabel()));
        if (row.ownThreads() != 0) {
            block.put("threads", List.of(String.valueOf(row.ownThreads())));
        }
        return block;
    }

    /** Makes one block of those that differ only in the values of {@code name}. */
    private static List<Map<String, List<String>>> joinedOn(String name, List<Map<String, List<String>>> blocks) {
        Map<Map<String, List<String>>, Map<String, List<String>>> joined = new LinkedHashMap<>();
        for (Map<String, List<String>> block : blocks) {
            Map<String, List<String>> others = new LinkedHashMap<>(block);
            others.replace(name, List.of());
            joined.computeIfAbsent(others, _ -> new LinkedHashMap<>(others))
                    .computeIfPresent(
                            name,
                            (_, values) -> Stream.concat(
                                            values.stream(), Objects.requireNonNull(block.get(name)).stream())
                                    .toList());
        }
        return new ArrayList<>(joined.values());
    }
}
