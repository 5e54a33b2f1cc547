package dev.verbsbench.results.internal.output;

import dev.verbsbench.results.internal.model.Run;
import dev.verbsbench.results.internal.stats.Flag;
import dev.verbsbench.results.internal.stats.Summary;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The lines around a table that keep it from being misread. */
public final class Notes {
    private Notes() {}

    /** One line for each device whose figures are not a NIC's. */
    static List<String> devices(List<Run> runs) {
        return runs.stream()
                .flatMap(run -> run.environments().stream())
                .flatMap(environment -> switch (environment.deviceKind()) {
                    case "builtin" ->
                        Stream.of("Device " + environment.deviceName()
                                + " is software: these are costs of the binding and the JDK, not of a NIC.");
                    case "emulated" ->
                        Stream.of("Device " + environment.deviceName()
                                + " is emulated: these times say nothing about a NIC.");
                    default -> Stream.<String>empty();
                })
                .distinct()
                .toList();
    }

    /** Why these runs are not whole. */
    public static List<String> failures(List<Run> runs) {
        return runs.stream()
                .flatMap(run -> run.failures().stream().map(failure -> run.source() + ": " + failure))
                .toList();
    }

    /** Warnings as lines for standard error. */
    public static String warnings(List<String> warnings) {
        return plain(warnings.stream().map(warning -> "warning: " + warning).toList());
    }

    /** Keeps a mean of maxima from being read as the maximum, and a mean count as the total. */
    public static List<String> otherScores(List<Summary> summaries) {
        String names = summaries.stream()
                .filter(Summary::scoreIsNoMean)
                .map(summary -> summary.metric().name())
                .distinct()
                .collect(Collectors.joining(", "));
        return names.isEmpty()
                ? List.of()
                : List.of("Averaged here, where JMH's score (jmh_score in the CSV) is a total, an extreme or pooled: "
                        + names + ".");
    }

    /** What the flags that occur mean. */
    static List<String> legend(Stream<Set<Flag>> flags) {
        return flags.flatMap(Set::stream)
                .distinct()
                .sorted()
                .map(flag -> flag.label() + ": " + flag.meaning())
                .toList();
    }

    static String labels(Set<Flag> flags) {
        return flags.stream().map(Flag::label).collect(Collectors.joining(";"));
    }

    static String plain(List<String> lines) {
        return lines.stream().map(line -> Table.printable(line) + "\n").collect(Collectors.joining());
    }

    /** A list, after a blank line. */
    static String markdown(List<String> lines) {
        return lines.isEmpty()
                ? ""
                : lines.stream()
                        .map(line -> "- " + Table.escape(line) + "\n")
                        .collect(Collectors.joining("", "\n", ""));
    }
}
