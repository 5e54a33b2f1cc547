package dev.verbsbench.results.internal.report;

import dev.verbsbench.results.internal.model.Environment;
import dev.verbsbench.results.internal.model.Mode;
import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.model.RowKey;
import dev.verbsbench.results.internal.model.Run;
import dev.verbsbench.results.internal.output.Notes;
import dev.verbsbench.results.internal.report.Page.Banner;
import dev.verbsbench.results.internal.report.Page.Card;
import dev.verbsbench.results.internal.report.Page.Fact;
import dev.verbsbench.results.internal.report.Page.Section;
import dev.verbsbench.results.internal.report.Table.Cell;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Where and how a run was made, and what went wrong in it. */
final class Circumstances {
    private static final String PROBLEMS = "problems";
    private static final int MAX_WARNING_BANNERS = 3;
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss 'UTC'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private final Run run;
    private final Optional<Environment> environment;
    private final List<String> warnings;

    /** Takes the warnings that come from outside the run, such as those of a comparison. */
    Circumstances(Run run, List<String> otherWarnings) {
        this.run = run;
        this.environment = run.environment();
        // A run folder's failures have a table of their own.
        Set<String> listed = Set.copyOf(Notes.failures(List.of(run)));
        this.warnings = Stream.concat(
                        list(Environment::warnings).stream(),
                        otherWarnings.stream().filter(warning -> !listed.contains(warning)))
                .distinct()
                .toList();
    }

    private <T> List<T> list(Function<Environment, List<T>> part) {
        return environment.map(part).orElse(List.of());
    }

    private String text(Function<Environment, String> part) {
        return environment.map(part).orElse("");
    }

    List<Fact> summary() {
        return known(
                new Fact("Started", text(found -> time(found.started()))),
                new Fact("Device", text(Environment::deviceName)),
                new Fact(
                        "Host",
                        text(found -> Names.join(found.host(), found.client().getOrDefault("cpu", "")))),
                new Fact("JDK", String.join(", ", run.jdks())),
                new Fact("Measured", Names.join(Digits.count(run.rows().size(), "row"), Digits.forks(run.rows()))));
    }

    /** One banner for each device whose figures are not a NIC's. */
    static List<Banner> deviceBanners(List<Run> runs) {
        Stream<Banner> underTools = runs.stream()
                .flatMap(each -> Notes.devicesOfTools(each.rows()).stream())
                .map(text -> new Banner(Tone.WARN, "Not a NIC.", text, null));
        Stream<Banner> recorded = runs.stream()
                .flatMap(each -> each.environments().stream())
                .flatMap(found -> switch (found.deviceKind()) {
                    case "builtin" ->
                        Stream.of(new Banner(
                                Tone.WARN,
                                "Built-in device, not a NIC.",
                                "Its figures show what the binding and the JDK cost, and nothing about RDMA hardware.",
                                null));
                    case "emulated" ->
                        Stream.of(new Banner(
                                Tone.WARN,
                                "Emulated device " + found.deviceName() + ", not a NIC.",
                                "Its figures show that the code runs; as times they mean nothing.",
                                null));
                    default -> Stream.<Banner>empty();
                });
        return Stream.concat(recorded, underTools).distinct().toList();
    }

    List<Banner> problemBanners() {
        List<Banner> banners = new ArrayList<>();
        String status = text(Environment::status);
        if (environment.isPresent() && !status.equals("complete")) {
            banners.add(new Banner(
                    Tone.BAD,
                    "This run is not complete.",
                    "Its status is '" + status + "'; the page shows what had finished.",
                    null));
        }
        int failed = failures().size();
        if (failed > 0) {
            banners.add(new Banner(Tone.BAD, Digits.count(failed, "failure") + ".", "", PROBLEMS));
        }
        if (run.rows().isEmpty()) {
            banners.add(new Banner(Tone.BAD, "Nothing was measured.", "", null));
        }
        int skipped = list(Environment::skipped).size();
        if (skipped > 0) {
            banners.add(new Banner(Tone.QUIET, Digits.count(skipped, "row") + " skipped.", "", PROBLEMS));
        }
        if (warnings.size() > MAX_WARNING_BANNERS) {
            banners.add(new Banner(
                    Tone.WARN, warnings.size() + " warnings.", "The first: " + warnings.getFirst(), PROBLEMS));
        } else {
            warnings.forEach(warning -> banners.add(new Banner(Tone.WARN, "Warning:", warning, null)));
        }
        return banners;
    }

    Section problems() {
        List<String> headings = Names.headings("Reason");
        return new Section(
                PROBLEMS,
                "Problems",
                List.of(),
                List.of(),
                List.of(
                        Table.of("Failed", headings, failures()),
                        Table.of("Skipped", headings, reasons(list(Environment::skipped))),
                        Table.of(
                                "Warnings",
                                List.of("Warning"),
                                warnings.stream()
                                        .map(warning -> List.of(Cell.text(warning)))
                                        .toList())));
    }

    private List<List<Cell>> failures() {
        return environment.isPresent()
                ? reasons(list(Environment::failed))
                : run.failures().stream()
                        .map(reason -> List.of(Cell.EMPTY, Cell.EMPTY, Cell.EMPTY, Cell.text(reason)))
                        .toList();
    }

    private static List<List<Cell>> reasons(List<Environment.RowFacts> rows) {
        return rows.stream().map(row -> cells(row, row.reason())).toList();
    }

    private static List<Cell> cells(Environment.RowFacts row, String text) {
        RowKey key = new RowKey(row.benchmark(), Mode.AVERAGE_TIME, 0, row.params(), "");
        return List.of(
                Cell.text(key.shortName(), Names.params(key.withoutBinding().params())),
                Cell.text(key.binding()),
                Cell.text(row.facts().getOrDefault("jdk", "")),
                Cell.text(text));
    }

    Section environment() {
        List<Card> cards = new ArrayList<>();
        cards.add(new Card(
                "Run",
                known(
                        new Fact("input", environment.isPresent() ? "" : run.label()),
                        new Fact("tool", text(Environment::tool)),
                        new Fact("status", text(Environment::status)),
                        new Fact("suite", text(Environment::suite)),
                        new Fact("seed", text(Environment::seed)),
                        new Fact("started", text(found -> time(found.started()))),
                        new Fact("finished", text(found -> time(found.finished()))),
                        new Fact("baseline JDK", run.jdks().size() > 1 ? run.baselineJdk() : ""),
                        new Fact("modes", values(row -> row.key().mode().label())),
                        new Fact(
                                "threads",
                                values(row -> row.key().threads() == 0
                                        ? ""
                                        : Integer.toString(row.key().threads()))),
                        new Fact("VM", environment.isPresent() ? "" : values(Row::vm)))));
        environment.ifPresent(found -> {
            cards.add(card("Device", found.device()));
            cards.add(card("Client", found.client()));
            cards.add(card("Peer", found.peer()));
            found.jdks().forEach(jdk -> cards.add(card(jdk)));
        });
        List<List<Cell>> settings = list(Environment::rows).stream()
                .map(row -> cells(row, settings(row)))
                .toList();
        return new Section(
                "environment",
                "Environment",
                List.of(),
                List.of(),
                List.of(Table.of("Settings in force", Names.headings("Settings"), settings)),
                cards);
    }

    private static String settings(Environment.RowFacts row) {
        Map<String, String> facts = new LinkedHashMap<>(row.facts());
        facts.remove("jdk");
        return Names.params(facts);
    }

    private String values(Function<Row, String> part) {
        return Names.join(run.rows().stream().map(part).distinct().toArray(String[]::new));
    }

    private static Card card(Environment.Jdk jdk) {
        return new Card(
                "JDK " + jdk.label(),
                known(
                        new Fact("version", jdk.version()),
                        new Fact("VM", jdk.vm()),
                        new Fact("java", jdk.java()),
                        new Fact("options", String.join(" ", jdk.options()))));
    }

    private static Card card(String heading, Map<String, String> facts) {
        return new Card(
                heading,
                facts.entrySet().stream()
                        .map(fact -> new Fact(fact.getKey(), fact.getValue()))
                        .toList());
    }

    private static List<Fact> known(Fact... facts) {
        return Stream.of(facts).filter(fact -> !fact.value().isEmpty()).toList();
    }

    private static String time(Optional<Instant> instant) {
        return instant.map(TIME::format).orElse("");
    }
}
