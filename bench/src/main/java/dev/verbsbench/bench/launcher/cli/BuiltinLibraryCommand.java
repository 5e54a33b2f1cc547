package dev.verbsbench.bench.launcher.cli;

import dev.verbsbench.bench.command.Usage;
import dev.verbsbench.bench.process.ExitStatus;
import dev.verbsbench.bindings.Verbs;
import dev.verbsbench.fixtures.Adapter;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

/** Puts the built-in device where other programs can load it. */
@Command(
        name = "builtin-library",
        description = "Print the path of the built-in device, for LD_PRELOAD.",
        footerHeading = "%nExample:%n",
        footer = "  LD_PRELOAD=$(java -jar benchmarks.jar builtin-library) ibv_devinfo")
final class BuiltinLibraryCommand implements Callable<Integer> {
    @Override
    public Integer call() {
        Usage.check(Verbs::requireSupportedPlatform);
        System.out.println(Adapter.builtinLibrary());
        return ExitStatus.DONE;
    }
}
