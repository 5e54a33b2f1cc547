package dev.verbsbench.results.internal.report;

import dev.verbsbench.results.internal.model.Environment;
import dev.verbsbench.results.internal.model.Environment.RowFacts;
import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.model.Run;
import dev.verbsbench.results.internal.output.Notes;
import dev.verbsbench.results.internal.report.Page.Banner;
import dev.verbsbench.results.internal.report.Page.Card;
import dev.verbsbench.results.internal.report.Page.Fact;
import dev.verbsbench.results.internal.report.Page.Section;
import dev.verbsbench.results.internal.table.Cell;
import dev.verbsbench.results.internal.table.Grid;
import dev.verbsbench.results.internal.table.NumberText;
import dev.verbsbench.results.internal.table.Table;
import dev.verbsbench.results.internal.table.Tone;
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
final class EnvironmentSections {
    private static final String PROBLEMS = "problems";
    private static final String BUILTIN =
            "Its figures show what the binding and the JDK cost, and nothing about RDMA hardware.";
    private static final String EMULATED = "Its figures show that the code runs; as times they mean nothing.";
    private static final int MAX_WARNING_BANNERS = 3;
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss 'UTC'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private final Run run;
    private final Optional<Environment> environment;
    private final List<String> warnings;

    /** Takes the warnings that come from outside the run, such as those of a comparison. */
    EnvironmentSections(Run run, List<String> otherWarnings) {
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
                        text(found -> RowNames.join(found.host(), found.client().getOrDefault("cpu", "")))),
                new Fact("JDK", String.join(", ", run.jdks())),
                new Fact(
                        "Measured",
                        RowNames.join(HtmlNumbers.count(run.rows().size(), "row"), HtmlNumbers.forks(run.rows()))));
    }

    /** One banner for each device whose figures are not a NIC's, and for each run that did not reach the wire. */
    static List<Banner> deviceBanners(List<Run> runs) {
        Stream<Banner> underTools = runs.stream()
                .flatMap(each -> Notes.devicesOfTools(each.rows()).stream())
                .map(text -> new Banner(Tone.WARN, "Not a NIC.", text, null));
        Stream<Banner> recorded =
                runs.stream().flatMap(each -> each.environments().stream()).flatMap(EnvironmentSections::deviceBanner);
        Stream<Banner> loopback = runs.stream()
                .flatMap(each -> each.environments().stream())
                .flatMap(found -> Notes.loopback(found).stream())
                .map(text -> new Banner(Tone.QUIET, "Loopback.", text, null));
        return Stream.of(recorded, underTools, loopback)
                .flatMap(banners -> banners)
                .distinct()
                .toList();
    }

    private static Stream<Banner> deviceBanner(Environment found) {
        return switch (found.deviceKind()) {
            case "builtin" -> Stream.of(new Banner(Tone.WARN, "Built-in device, not a NIC.", BUILTIN, null));
            case "simulated" ->
                Stream.of(new Banner(
                        Tone.WARN,
                        "Simulated device " + found.deviceName() + ", not a NIC.",
                        Notes.simulated(found),
                        null));
            case "emulated" ->
                Stream.of(new Banner(
                        Tone.WARN, "Emulated device " + found.deviceName() + ", not a NIC.", EMULATED, null));
            default -> Stream.empty();
        };
    }

    List<Banner> problemBanners() {
        List<Banner> banners = new ArrayList<>();
        if (environment.isPresent() && !environment.get().isComplete()) {
            String text = "Its status is '" + environment.get().status() + "'; the page shows what had finished.";
            banners.add(new Banner(Tone.BAD, "This run is not complete.", text, null));
        }
        int failed = failures().size();
        if (failed > 0) {
            banners.add(new Banner(Tone.BAD, HtmlNumbers.count(failed, "failure") + ".", "", PROBLEMS));
        }
        if (run.rows().isEmpty()) {
            banners.add(new Banner(Tone.BAD, "Nothing was measured.", "", null));
        }
        int skipped = list(Environment::skipped).size();
        if (skipped > 0) {
            banners.add(new Banner(Tone.QUIET, HtmlNumbers.count(skipped, "row") + " skipped.", "", PROBLEMS));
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
        List<Grid> tables = List.of(
                table(failures(), "Reason", RowFacts::reason).grid("Failed"),
                table(list(Environment::skipped), "Reason", RowFacts::reason).grid("Skipped"),
                new Table<>(warnings).text("Warning", warning -> warning).grid("Warnings"));
        return new Section(PROBLEMS, "Problems", List.of(), List.of(), tables);
    }

    private List<RowFacts> failures() {
        return environment
                .map(Environment::failed)
                .orElseGet(() -> run.failures().stream().map(RowFacts::ofReason).toList());
    }

    private static Table<RowFacts> table(List<RowFacts> rows, String title, Function<RowFacts, String> text) {
        return new Table<>(rows)
                .column(
                        "Benchmark",
                        row -> Cell.text(
                                row.key().shortName(),
                                RowNames.params(row.key().withoutBinding().params())))
                .text("Binding", row -> row.key().binding())
                .text("JDK", row -> row.facts().getOrDefault("jdk", ""))
                .text(title, text);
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
                                values(row -> NumberText.fixed(
                                        NumberText.known(row.key().threads()), 0))),
                        new Fact("VM", environment.isPresent() ? "" : values(Row::vm)))));
        environment.ifPresent(found -> {
            cards.add(card("Device", found.device()));
            cards.add(card("Client", found.client()));
            cards.add(card("Peer", found.peer()));
            found.jdks().forEach(jdk -> cards.add(card(jdk)));
        });
        Grid settings = table(list(Environment::rows), "Settings", EnvironmentSections::settings)
                .grid("Settings in force");
        return new Section("environment", "Environment", List.of(), List.of(), List.of(), List.of(settings), cards);
    }

    private static String settings(RowFacts row) {
        Map<String, String> facts = new LinkedHashMap<>(row.facts());
        facts.remove("jdk");
        return RowNames.params(facts);
    }

    private String values(Function<Row, String> part) {
        return RowNames.join(run.rows().stream().map(part).distinct().toArray(String[]::new));
    }

    private static Card card(Environment.JdkEntry jdk) {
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
