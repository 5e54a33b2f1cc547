package dev.verbsbench.results.internal.cli;

import dev.verbsbench.results.BadInputException;
import dev.verbsbench.results.TestRuns;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** What a command printed and returned, when run as the jar runs it. */
public record Cli(int status, String out, String err) {
    @Command(
            name = "verbsbench",
            subcommands = {
                SummarizeCommand.class,
                CompareCommand.class,
                HistoryCommand.class,
                CheckCommand.class,
                ReportCommand.class
            })
    private static final class Root {}

    public static Cli run(Object... args) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = new CommandLine(new Root())
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .setExecutionExceptionHandler((e, _, _) -> {
                    if (!(e instanceof BadInputException)) {
                        throw new AssertionError(e);
                    }
                    err.append(e.getMessage());
                    return 2;
                })
                .execute(Arrays.stream(args).map(String::valueOf).toArray(String[]::new));
        return new Cli(status, out.toString(), err.toString());
    }

    /** For timing a command in a JVM of its own. */
    public static void main(String[] args) {
        Cli result = run((Object[]) args);
        System.out.print(result.out());
        System.err.print(result.err());
        System.exit(result.status());
    }

    public List<Map<String, String>> csv() {
        return TestRuns.csv(out);
    }

    public List<String> column(String name) {
        return csv().stream().map(row -> row.get(name)).toList();
    }
}
