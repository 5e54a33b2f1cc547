package dev.verbsbench.bench.launcher.cli;

import dev.verbsbench.bindings.Verbs;
import dev.verbsbench.bindings.VerbsException;
import dev.verbsbench.fixtures.internal.device.Adapter;
import dev.verbsbench.results.BadInputException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Puts the built-in device where other programs can load it. */
@Command(
        name = "builtin-library",
        description = "Print the path of the built-in device, for LD_PRELOAD.",
        footerHeading = "%nExample:%n",
        footer = "  LD_PRELOAD=$(java -jar benchmarks.jar builtin-library) ibv_devinfo")
final class BuiltinLibraryCommand implements Callable<Integer> {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    @Override
    public Integer call() {
        try {
            Verbs.requireSupportedPlatform();
        } catch (VerbsException e) {
            throw new BadInputException(String.valueOf(e.getMessage()));
        }
        System.out.println(Adapter.builtinLibrary());
        return ExitStatus.DONE;
    }
}
