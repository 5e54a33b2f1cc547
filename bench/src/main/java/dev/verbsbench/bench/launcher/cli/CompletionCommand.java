package dev.verbsbench.bench.launcher.cli;

import dev.verbsbench.bench.process.ExitStatus;
import dev.verbsbench.results.BadInputException;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Prints picocli's completion script, for the names under which the jar is started. */
@Command(
        name = "completion",
        description = "Print a script that makes bash or zsh complete commands and options.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  source <(scripts/bench completion)",
            "  source <(java -jar benchmarks.jar completion vb)",
            "The second is for: alias vb='java -jar /path/to/benchmarks.jar'"
        })
final class CompletionCommand implements Callable<Integer> {
    private static final String SCRIPT = "verbsbench";

    /** picocli offers an enum's constants as Java spells them, and users type them in lower case. */
    private static final Pattern CHOICES = Pattern.compile("(?<=_option_args=\\()[^)]*");

    @Parameters(
            paramLabel = "NAME",
            description =
                    "Aliases or scripts that start the jar, besides verbsbench (default: bench, for scripts/bench).")
    private List<String> names = List.of();

    @Spec
    @SuppressWarnings("NullAway.Init") // picocli sets it.
    CommandSpec spec;

    @Override
    public Integer call() {
        for (String name : names) {
            if (!name.matches("\\w[\\w.+-]*")) {
                throw new BadInputException(
                        "'" + name + "' is no command's name; give an alias, or a script's name without its folder");
            }
        }
        PrintWriter out = spec.commandLine().getOut();
        out.print(CHOICES.matcher(AutoComplete.bash(SCRIPT, spec.root().commandLine()))
                .replaceAll(choices -> choices.group().toLowerCase(Locale.ROOT)));
        // Both shells fall back on the last part of a command's path, so bench stands for scripts/bench from any
        // folder.
        out.println("complete -F _complete_" + SCRIPT + " -o default "
                + (names.isEmpty() ? "bench" : String.join(" ", names)));
        out.flush();
        return ExitStatus.DONE;
    }
}
