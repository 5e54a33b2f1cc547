package dev.verbsbench.results.internal.report;

import dev.verbsbench.results.internal.model.Environment;
import dev.verbsbench.results.internal.model.Environment.Turn;
import dev.verbsbench.results.internal.model.Pair;
import dev.verbsbench.results.internal.report.Page.Banner;
import dev.verbsbench.results.internal.report.Page.Section;
import dev.verbsbench.results.internal.report.Table.Cell;
import dev.verbsbench.results.internal.stats.LinkMap;
import dev.verbsbench.results.internal.stats.LinkMap.Link;
import dev.verbsbench.results.internal.stats.LinkMap.Mark;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The pairs of a job, host by host, with the slow links marked. */
final class MapSection {
    private static final String ID = "map";
    private static final int MAX_MAPS = 12;

    private final Subject subject;
    private final List<String> hosts;
    private final List<Turn> turns;
    private final List<LinkMap> maps;

    MapSection(Subject subject) {
        this.subject = subject;
        this.hosts = subject.run().environment().map(Environment::hosts).orElse(List.of());
        this.turns = subject.run().environment().map(Environment::pairs).orElse(List.of());
        this.maps = LinkMap.of(subject.rows()).stream()
                .sorted(Comparator.comparing(map -> map.marked().isEmpty()))
                .toList();
    }

    Optional<Banner> banner() {
        List<String> slow = marked().filter(link -> link.mark() == Mark.SLOW)
                .map(link -> link.pair().label())
                .distinct()
                .toList();
        return slow.isEmpty()
                ? Optional.empty()
                : Optional.of(new Banner(
                        Tone.BAD, Digits.count(slow.size(), "slow link") + ".", "The worst: " + slow.getFirst(), ID));
    }

    Section section() {
        List<String> lead = new ArrayList<>(List.of(
                "A line is the client, which measured, and a column its server. Beneath each mean is its cost: how many times as long as the median of the other pairs it takes.",
                LinkMap.RULE));
        if (!maps.isEmpty() && subject.rows().stream().noneMatch(LinkMap::timesLink)) {
            lead.add(
                    "This run has no latency or bandwidth rows. These are costs of calls, which say more about the client than about the link.");
        }
        if (maps.size() > MAX_MAPS) {
            lead.add(MAX_MAPS + " of " + maps.size()
                    + " maps are drawn, those with marks first. The list of slow links covers all.");
        }
        List<Table> tables = new ArrayList<>(List.of(slowLinks()));
        maps.stream()
                .filter(map -> !map.links().isEmpty())
                .limit(MAX_MAPS)
                .map(this::grid)
                .forEach(tables::add);
        tables.add(pairs());
        return new Section(ID, "Host-by-host map", lead, List.of(), tables);
    }

    /** The worst first. */
    private Stream<Link> marked() {
        return maps.stream()
                .flatMap(map -> map.marked().stream())
                .sorted(Comparator.comparingDouble(Link::cost).reversed());
    }

    private Table slowLinks() {
        return Table.of(
                "Slow links",
                Names.headings("Mark", "Mean", "Unit", "Cost"),
                marked().map(link -> subject.names()
                                .cells(
                                        link.row().key(),
                                        toned(Cell.text(link.mark().label()), link),
                                        Digits.cell(link.value()),
                                        Cell.text(link.unit()),
                                        Cell.number(link.cost(), cost(link))))
                        .toList());
    }

    private Table grid(LinkMap map) {
        Map<Pair, Cell> cells = new HashMap<>();
        turns.forEach(turn ->
                cells.put(turn.pair().withoutHosts(), Cell.text("no result").with(Tone.QUIET)));
        for (Link link : map.links()) {
            double mean = link.value().value();
            Cell cell = Cell.number(mean, (link.mark().label() + " " + Digits.score(mean)).strip(), cost(link));
            cells.put(link.pair().withoutHosts(), toned(cell, link));
        }
        List<Integer> servers = turns.stream()
                .map(turn -> turn.pair().server())
                .distinct()
                .sorted()
                .toList();
        List<Table.Column> columns = new ArrayList<>(List.of(new Table.Column("Client", false)));
        servers.forEach(server -> columns.add(new Table.Column(name(server), true)));
        List<Table.Line> lines = turns.stream()
                .map(turn -> turn.pair().client())
                .distinct()
                .sorted()
                .map(client -> new Table.Line(Stream.concat(
                                Stream.of(Cell.text(name(client))),
                                servers.stream()
                                        .map(server ->
                                                cells.getOrDefault(new Pair(client, server, "", ""), Cell.EMPTY)))
                        .toList()))
                .toList();
        return new Table(
                Names.join(
                        subject.names().full(map.key()), map.links().getFirst().unit(), subject.device()),
                columns,
                lines);
    }

    private Table pairs() {
        return Table.of(
                "Pairs",
                List.of("Ranks", "Client", "Server", "Round", "Status", "Folder"),
                turns.stream()
                        .map(turn -> List.of(
                                Cell.text(turn.pair().ranks()),
                                Cell.text(turn.pair().clientHost()),
                                Cell.text(turn.pair().serverHost()),
                                Cell.number(turn.round(), Integer.toString(turn.round())),
                                Cell.text(turn.status(), turn.reason()),
                                Cell.text(turn.pair().folder())))
                        .toList());
    }

    private String name(int rank) {
        String host = hosts.get(rank);
        return Collections.frequency(hosts, host) == 1 ? host : host + " (rank " + rank + ")";
    }

    private static String cost(Link link) {
        return Double.isFinite(link.cost()) ? Digits.fixed(link.cost(), 2) + "×" : "";
    }

    private static Cell toned(Cell cell, Link link) {
        return switch (link.mark()) {
            case SLOW -> cell.with(Tone.BAD);
            case PERHAPS -> cell.with(Tone.WARN);
            case NONE -> cell;
        };
    }
}
