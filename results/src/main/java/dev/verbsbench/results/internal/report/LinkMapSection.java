package dev.verbsbench.results.internal.report;

import dev.verbsbench.results.internal.model.Environment;
import dev.verbsbench.results.internal.model.Environment.PairStatus;
import dev.verbsbench.results.internal.model.Pair;
import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.report.Page.Banner;
import dev.verbsbench.results.internal.report.Page.Section;
import dev.verbsbench.results.internal.stats.LinkMap;
import dev.verbsbench.results.internal.stats.LinkMap.LinkResult;
import dev.verbsbench.results.internal.stats.LinkMap.Slowness;
import dev.verbsbench.results.internal.table.Cell;
import dev.verbsbench.results.internal.table.Grid;
import dev.verbsbench.results.internal.table.Table;
import dev.verbsbench.results.internal.table.Tone;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The pairs of a job, host by host, with the slow links marked. */
final class LinkMapSection {
    private static final String ID = "map";
    private static final int MAX_MAPS = 12;

    private final ReportedRun report;
    private final List<String> hosts;
    private final List<PairStatus> pairs;
    private final List<LinkMap> maps;

    LinkMapSection(ReportedRun report) {
        this.report = report;
        this.hosts = report.run().environment().map(Environment::hosts).orElse(List.of());
        this.pairs = report.run().environment().map(Environment::pairs).orElse(List.of());
        this.maps = LinkMap.of(report.rows()).stream()
                .sorted(Comparator.comparing(map -> map.marked().isEmpty()))
                .toList();
    }

    Optional<Banner> banner() {
        List<String> slow = marked().filter(link -> link.mark() == Slowness.SLOW)
                .map(link -> link.pair().label())
                .distinct()
                .toList();
        return slow.isEmpty()
                ? Optional.empty()
                : Optional.of(new Banner(
                        Tone.BAD,
                        HtmlNumbers.count(slow.size(), "slow link") + ".",
                        "The worst: " + slow.getFirst(),
                        ID));
    }

    Section section() {
        List<String> lead = new ArrayList<>(List.of(
                "A line is the client, which measured, and a column its server. Beneath each mean is its cost: how many times as long as the median of the other pairs it takes.",
                LinkMap.RULE));
        if (!maps.isEmpty() && report.rows().stream().noneMatch(Row::isLatencyOrBandwidth)) {
            lead.add(
                    "This run has no latency or bandwidth rows. These are costs of calls, which say more about the client than about the link.");
        }
        if (maps.size() > MAX_MAPS) {
            lead.add(MAX_MAPS + " of " + maps.size()
                    + " maps are drawn, those with marks first. The list of slow links covers all.");
        }
        List<Grid> tables = new ArrayList<>(List.of(slowLinks()));
        maps.stream()
                .filter(map -> !map.links().isEmpty())
                .limit(MAX_MAPS)
                .map(this::grid)
                .forEach(tables::add);
        tables.add(pairs());
        return new Section(ID, "Host-by-host map", lead, List.of(), tables);
    }

    /** The worst first. */
    private Stream<LinkResult> marked() {
        return maps.stream()
                .flatMap(map -> map.marked().stream())
                .sorted(Comparator.comparingDouble(LinkResult::cost).reversed());
    }

    private Grid slowLinks() {
        return report.names()
                .table(marked().toList(), LinkResult::key)
                .column("Mark", link -> toned(Cell.text(link.mark().label()), link))
                .column("Mean", link -> HtmlNumbers.cell(link.value()))
                .text("Unit", LinkResult::unit)
                .column("Cost", link -> Cell.number(link.cost(), cost(link)))
                .grid("Slow links");
    }

    private Grid grid(LinkMap map) {
        Map<Pair, Cell> cells = new HashMap<>();
        pairs.forEach(entry ->
                cells.put(entry.pair().withoutHosts(), Cell.text("no result").with(Tone.QUIET)));
        for (LinkResult link : map.links()) {
            double mean = link.value().value();
            Cell cell = Cell.number(mean, (link.mark().label() + " " + HtmlNumbers.score(mean)).strip(), cost(link));
            cells.put(link.pair().withoutHosts(), toned(cell, link));
        }
        Table<Integer> table = new Table<>(ranks(Pair::client)).text("Client", this::name);
        for (int server : ranks(Pair::server)) {
            table.column(name(server), client -> cells.getOrDefault(new Pair(client, server, "", ""), Cell.EMPTY));
        }
        return table.grid(RowNames.join(
                report.names().full(map.key()), map.links().getFirst().unit(), report.device()));
    }

    private List<Integer> ranks(Function<Pair, Integer> side) {
        return pairs.stream()
                .map(PairStatus::pair)
                .map(side)
                .distinct()
                .sorted()
                .toList();
    }

    private Grid pairs() {
        return new Table<>(pairs)
                .text("Ranks", entry -> entry.pair().ranks())
                .text("Client", entry -> entry.pair().clientHost())
                .text("Server", entry -> entry.pair().serverHost())
                .number("Round", PairStatus::round)
                .column("Status", entry -> Cell.text(entry.status(), entry.reason()))
                .text("Folder", entry -> entry.pair().folder())
                .grid("Pairs");
    }

    private String name(int rank) {
        String host = hosts.get(rank);
        return Collections.frequency(hosts, host) == 1 ? host : host + " (rank " + rank + ")";
    }

    private static String cost(LinkResult link) {
        return Double.isFinite(link.cost()) ? HtmlNumbers.fixed(link.cost(), 2) + "×" : "";
    }

    private static Cell toned(Cell cell, LinkResult link) {
        return switch (link.mark()) {
            case SLOW -> cell.with(Tone.BAD);
            case PERHAPS -> cell.with(Tone.WARN);
            case NONE -> cell;
        };
    }
}
