package dev.verbsbench.bench.launcher.run;

import dev.verbsbench.bench.command.Usage;
import dev.verbsbench.bench.launcher.plan.JmhArguments;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The files that JMH's {@code -rf}, {@code -rff} and {@code -o} name. */
public final class JmhOutputs {
    private static final Pattern RUN_FOLDER_FILES =
            Pattern.compile("results(-.*)?\\.json|environment\\.json|(summary|overhead)\\.csv|report\\.html");

    private JmhOutputs() {}

    public static List<Path> of(JmhArguments jmh) {
        return Stream.concat(
                        jmh.resultFile().stream(),
                        Optional.ofNullable(jmh.getOutput().orElse(null)).map(Path::of).stream())
                .toList();
    }

    /** Refuses now a file that would fail at the very end of the run, or replace one of the run folder {@code out}. */
    public static void requireWritable(Path file, @Nullable Path out) {
        Path folder = file.toAbsolutePath().normalize().getParent();
        boolean inRunFolder = out != null && out.toAbsolutePath().normalize().equals(folder);
        Usage.require(
                !inRunFolder
                        || !RUN_FOLDER_FILES
                                .matcher(String.valueOf(file.getFileName()))
                                .matches(),
                file + " belongs to the run folder; choose another name");
        Usage.require(
                folder != null
                        && !Files.isDirectory(file)
                        && (inRunFolder || (Files.isDirectory(folder) && Files.isWritable(folder))),
                "cannot write " + file + "; name a file in a folder that exists and is writable");
    }
}
