package dev.verbsbench.results.internal.output;

import dev.verbsbench.results.internal.model.Environment;
import dev.verbsbench.results.internal.model.Environment.RowFacts;
import dev.verbsbench.results.internal.model.RoundTrip;
import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.model.Run;
import dev.verbsbench.results.internal.stats.Flag;
import dev.verbsbench.results.internal.stats.LinkMap;
import dev.verbsbench.results.internal.stats.Summary;
import dev.verbsbench.results.internal.table.NumberText;
import dev.verbsbench.results.internal.table.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The lines around a table that keep it from being misread. */
public final class Notes {
    /** Why a C tool's rows have no interval. */
    public static final String ONE_RUN =
            "perftest and pingpong give one figure for a run, so their rows have no interval.";

    private Notes() {}

    /** One line for each device whose figures are not a NIC's, and for each run that did not reach the wire. */
    static List<String> devices(List<Run> runs) {
        Stream<String> recorded = runs.stream()
                .flatMap(run -> run.environments().stream())
                .flatMap(environment -> Stream.concat(device(environment), loopback(environment).stream()));
        return Stream.concat(recorded, runs.stream().flatMap(run -> devicesOfTools(run.rows()).stream()))
                .distinct()
                .toList();
    }

    /** The same for a comparison, where a line about loopback names its side. */
    static List<String> devicesOfSides(Run base, Run next) {
        return devices(List.of(base, next)).stream()
                .map(note -> sideOf(note, base, next) + note)
                .toList();
    }

    private static String sideOf(String note, Run base, Run next) {
        if (hasLoopbackNote(base, note)) {
            return hasLoopbackNote(next, note) ? "Both runs: " : "Base run: ";
        }
        return hasLoopbackNote(next, note) ? "New run: " : "";
    }

    private static boolean hasLoopbackNote(Run run, String note) {
        return run.environments().stream()
                .flatMap(environment -> loopback(environment).stream())
                .anyMatch(note::equals);
    }

    /** Which connections stayed on one host, on a device that has a wire. */
    public static Optional<String> loopback(Environment environment) {
        List<RowFacts> connected = environment.connectedRows();
        List<RowFacts> local =
                connected.stream().filter(environment::isLoopback).toList();
        if (local.isEmpty() || (environment.isSoftware() && !environment.isEmulated())) {
            return Optional.empty();
        }
        if (local.size() == connected.size()) {
            return Optional.of("Every connection had both ends on one port of " + environment.deviceName()
                    + ", so its traffic stayed on one host and never reached the wire.");
        }
        String names =
                local.stream().map(row -> row.key().shortName()).distinct().collect(Collectors.joining(", "));
        return Optional.of("In " + NumberText.counted(local.size(), "row") + ", of " + names
                + ", both ends were on one port, so the traffic never reached the wire.");
    }

    /** The lines of {@link #devices} for perftest's rows, where only the device's name can tell. */
    public static List<String> devicesOfTools(List<Row> rows) {
        return rows.stream()
                .filter(row -> row.key().isFromCTool())
                .map(Row::device)
                .distinct()
                .filter(name -> name.matches("builtin|(?:rxe|siw).*"))
                .map(name -> "Device " + name + " is software: these figures say nothing about a NIC.")
                .toList();
    }

    private static Stream<String> device(Environment environment) {
        String name = environment.deviceName();
        return switch (environment.deviceKind()) {
            case "simulated" -> Stream.of("Device " + name + " is simulated. " + simulated(environment));
            case "builtin" ->
                Stream.of("Device " + name + " is software: these are costs of the binding and the JDK, not of a NIC.");
            case "emulated" -> Stream.of("Device " + name + " is emulated: these times say nothing about a NIC.");
            default -> Stream.empty();
        };
    }

    /** What the figures of a simulated device have, and what they lack. */
    public static String simulated(Environment environment) {
        return "These are CPU costs of the driver in rdma-core "
                + environment.client().getOrDefault("rdmaCore", "unknown")
                + ", the binding and the JDK; PCIe and the wire are missing.";
    }

    /** The JDKs and the devices of the rows, as far as the input names them; empty if it names none. */
    static String place(List<Row> rows) {
        String place = Text.join(
                "; ",
                listed("JDK", rows.stream().map(row -> row.key().jdk())),
                listed("device", rows.stream().map(Row::device)));
        return place.isEmpty() ? "" : "On " + place + ".";
    }

    private static String listed(String noun, Stream<String> names) {
        List<String> known = names.filter(name -> !name.isEmpty()).distinct().toList();
        return known.isEmpty() ? "" : noun + (known.size() > 1 ? "s " : " ") + String.join(", ", known);
    }

    /** The rows that a comparison left out because one side's binding or JDK does not offer them: no line, or one. */
    public static List<String> oneSided(List<Row> rows) {
        String names =
                rows.stream().map(row -> row.key().shortName()).distinct().collect(Collectors.joining(", "));
        return rows.isEmpty()
                ? List.of()
                : List.of("Not compared: " + NumberText.counted(rows.size(), "row") + " that only one side has, of "
                        + names + ".");
    }

    /** Why instructions were not counted: no line, or one. */
    public static List<String> uncounted(Run run) {
        String reasons = run.rows().stream()
                .flatMap(row -> Stream.ofNullable(row.settings().get(Row.UNCOUNTED)))
                .distinct()
                .collect(Collectors.joining("; "));
        return reasons.isEmpty()
                ? List.of()
                : List.of("Instructions not counted: " + reasons + (reasons.endsWith(".") ? "" : "."));
    }

    /** For the figures of paired rows that only their own forks have: no line, or one. */
    public static List<String> ownForks(List<Row> rows) {
        return rows.stream().anyMatch(Row::isPaired)
                ? List.of(
                        "Here each binding ran in forks of its own, so small differences between bindings may be the machine's. To rank them, see Binding overhead.")
                : List.of();
    }

    /** How to read these latency rows. */
    public static List<String> latency(List<Row> rows) {
        List<String> notes = new ArrayList<>();
        if (!rows.isEmpty()) {
            notes.add(
                    "Times of single operations: halfRoundTrip is half a round trip, and any other roundTrip a whole one.");
        }
        if (rows.stream().anyMatch(row -> RoundTrip.of(row.key()).equals(Optional.of(RoundTrip.UNKNOWN)))) {
            notes.add(
                    "Without its title, a perftest table does not tell half a round trip (send, write) from a whole one.");
        }
        return notes;
    }

    /** How to read these bandwidth rows. */
    public static List<String> bandwidth(List<Row> rows) {
        List<String> notes = new ArrayList<>();
        if (!rows.isEmpty()) {
            notes.add(
                    "Payload only, or whole frames on raw Ethernet; a Gbit is 10^9 bits and a MiB 2^20 bytes. bothWays adds the two directions.");
        }

        if (rows.stream().anyMatch(row -> row.key().benchmark().endsWith(".directionUnknown"))) {
            notes.add("Without its title, a perftest table tells neither the verb nor one way from both.");
        }
        return notes;
    }

    /** A line for each pair of a job that has a SLOW row, with its worst, and then the rule. */
    static List<String> slowLinks(Run run) {
        Map<String, String> lines = new LinkedHashMap<>();
        LinkMap.of(run.rows()).stream()
                .flatMap(map -> map.links().stream())
                .filter(link -> link.mark() == LinkMap.Slowness.SLOW)
                .sorted(Comparator.comparingDouble(LinkMap.LinkResult::cost).reversed())
                .forEach(link -> lines.putIfAbsent(
                        link.pair().ranks(),
                        "SLOW link " + link.pair().label() + ": "
                                + link.key().shortName() + " takes " + NumberText.fixed(link.cost(), 2)
                                + " times as long as on the other pairs."));
        return lines.isEmpty()
                ? List.of()
                : Stream.concat(lines.values().stream(), Stream.of(LinkMap.RULE))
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
        return Text.lines(
                warnings.stream().map(warning -> "warning: " + warning).toList());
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

    public static String labels(Set<Flag> flags) {
        return flags.stream().map(Flag::label).collect(Collectors.joining(";"));
    }
}
