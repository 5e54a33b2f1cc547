package dev.verbsbench.bench.internal.cli;

import dev.verbsbench.bench.internal.counters.Profilers;
import dev.verbsbench.results.BadInputException;
import java.io.IOException;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.PatternSyntaxException;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.CommandLineOptionException;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import org.openjdk.jmh.runner.options.VerboseMode;

/** JMH's options that print something and run nothing. */
final class JmhListings {
    private JmhListings() {}

    /** Whether the arguments asked for one of them. */
    static boolean print(List<String> arguments) throws IOException {
        try {
            CommandLineOptions jmh = new CommandLineOptions(arguments.toArray(String[]::new));
            // Loading Runner fixes its view of the JMH lock, which a run has yet to take.
            Supplier<Runner> runner =
                    () -> new Runner(jmh, OutputFormatFactory.createFormatInstance(System.out, VerboseMode.NORMAL));
            if (jmh.shouldHelp()) {
                jmh.showHelp();
                System.out.println("\nThese are JMH's options. --help lists verbsbench's own options and commands.");
            } else if (jmh.shouldList()) {
                runner.get().list();
            } else if (jmh.shouldListWithParams()) {
                runner.get().listWithParams(jmh);
            } else if (jmh.shouldListProfilers()) {
                jmh.listProfilers();
                System.out.print(Profilers.listing());
            } else if (jmh.shouldListResultFormats()) {
                jmh.listResultFormats();
            } else {
                return false;
            }
            return true;
        } catch (CommandLineOptionException | PatternSyntaxException e) {
            throw new BadInputException(String.valueOf(e.getMessage()));
        }
    }
}
