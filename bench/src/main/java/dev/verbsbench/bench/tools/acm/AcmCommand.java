package dev.verbsbench.bench.tools.acm;

import dev.verbsbench.bench.command.Format;
import dev.verbsbench.bench.command.Usage;
import dev.verbsbench.bench.fork.counters.Acm;
import dev.verbsbench.bench.process.ExitStatus;
import dev.verbsbench.fixtures.FixtureException;
import dev.verbsbench.results.internal.table.Cell;
import dev.verbsbench.results.internal.table.Table;
import dev.verbsbench.results.internal.table.Text;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** ibacm's performance counters. */
@Command(
        name = "acm",
        sortOptions = false,
        description = "Print the performance counters of ibacm, the address and route cache of librdmacm.",
        footerHeading = "%nExamples:%n",
        footer = {"  acm", "  acm --endpoint total --endpoint all", "  acm --tcp node1 --tcp node2 --format csv"})
public final class AcmCommand implements Callable<Integer> {
    private static final String ALL = "all";

    @Spec
    private CommandSpec command;

    @Option(
            names = "--socket",
            paramLabel = "PATH",
            description = "A service's Unix socket. Repeatable (default, without --tcp: " + Acm.USUAL_SOCKET + ").")
    private List<String> sockets = new ArrayList<>();

    @Option(
            names = "--tcp",
            paramLabel = "HOST[:PORT]",
            description = "A service that listens on TCP, by default on port 6125. Repeatable.")
    private List<String> hosts = new ArrayList<>();

    @Option(
            names = "--endpoint",
            paramLabel = "WHICH",
            description = "total, all, or an endpoint's number, IP address or name. Repeatable (default: total).")
    private List<String> endpoints = new ArrayList<>();

    @Option(names = "--format", paramLabel = "NAME", description = "table, csv or json (default: table).")
    private Format format = Format.TABLE;

    private final List<Answer> answers = new ArrayList<>();
    private boolean failed;

    private record Answer(String service, String endpoint, List<Long> counters) {
        Cell counter(int index) {
            return index < counters.size()
                    ? Cell.exact(new BigInteger(Long.toUnsignedString(counters.get(index))))
                    : Cell.EMPTY;
        }
    }

    @Override
    public Integer call() {
        for (Acm service : Usage.checked(this::services)) {
            for (String wanted : endpoints.isEmpty() ? List.of(Acm.TOTAL) : endpoints) {
                attempt(() -> ask(service, wanted));
            }
        }
        if (!answers.isEmpty()) {
            command.commandLine().getOut().print(render());
            command.commandLine().getOut().flush();
        }
        return failed ? ExitStatus.FAILED : ExitStatus.DONE;
    }

    private List<Acm> services() {
        endpoints.forEach(Acm::checkEndpoint);
        return sockets.isEmpty() && hosts.isEmpty()
                ? List.of(Acm.atSocket(Acm.USUAL_SOCKET))
                : Stream.concat(
                                sockets.stream().map(Acm::atSocket),
                                hosts.stream().map(Acm::overTcp))
                        .toList();
    }

    private void ask(Acm service, String wanted) {
        List<String> found = wanted.equals(ALL) ? service.endpoints() : List.of(wanted);
        if (found.isEmpty()) {
            throw new FixtureException("ibacm at " + service.name() + " has no endpoint; its log may say why");
        }
        for (String endpoint : found) {
            attempt(() -> answers.add(new Answer(service.name(), endpoint, service.counters(endpoint))));
        }
    }

    /** One service's failure does not cost the others' answers. */
    private void attempt(Runnable question) {
        try {
            question.run();
        } catch (FixtureException e) {
            command.commandLine().getErr().println("verbsbench: " + e.getMessage());
            failed = true;
        }
    }

    private String render() {
        int most = answers.stream().mapToInt(answer -> answer.counters().size()).reduce(Acm.namedCounters(), Math::max);
        List<Integer> counters = IntStream.range(0, most).boxed().toList();
        Table<Answer> data =
                new Table<>(answers).text("service", Answer::service).text("endpoint", Answer::endpoint);
        counters.forEach(index -> data.column(Acm.counterName(index), answer -> answer.counter(index)));
        return switch (format) {
            case CSV -> data.csv();
            case JSON -> Text.json(Map.of("rows", data.objects()));
            case TABLE -> table(counters);
        };
    }

    private String table(List<Integer> counters) {
        boolean several = answers.stream().map(Answer::service).distinct().count() > 1;
        Table<Integer> table = new Table<>(counters).text("counter", Acm::counterName);
        for (Answer answer : answers) {
            table.column((several ? answer.service() + " " : "") + answer.endpoint(), index -> answer.counter(index));
        }
        return table.plain();
    }
}
