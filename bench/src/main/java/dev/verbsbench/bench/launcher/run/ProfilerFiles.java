package dev.verbsbench.bench.launcher.run;

import dev.verbsbench.bench.launcher.plan.PlannedRow;
import dev.verbsbench.fixtures.FixtureException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.openjdk.jmh.profile.AsyncProfiler;
import org.openjdk.jmh.profile.DTraceAsmProfiler;
import org.openjdk.jmh.profile.JavaFlightRecorderProfiler;
import org.openjdk.jmh.profile.LinuxPerfAsmProfiler;
import org.openjdk.jmh.runner.options.ProfilerConfig;

/** Gives each fork a folder for its profilers' files. JMH names those after the benchmark alone, in the working directory. */
final class ProfilerFiles {
    private static final String PROFILES = "profiles";
    private static final Set<String> WITH_DIR =
            Set.of("jfr", JavaFlightRecorderProfiler.class.getName(), "async", AsyncProfiler.class.getName());
    private static final Set<String> WITH_SAVES =
            Set.of("perfasm", LinuxPerfAsmProfiler.class.getName(), "dtraceasm", DTraceAsmProfiler.class.getName());
    private static final List<String> SAVES = List.of("savePerf", "savePerfBin", "saveLog");

    private final Path runFolder;
    private final Path alias;

    /**
     * JMH, jcmd and async-profiler split their options at semicolons, spaces and commas. A run folder with such a name is
     * reached through a link in {@code temporary}.
     */
    ProfilerFiles(Path runFolder, Path temporary) {
        this.runFolder = runFolder.toAbsolutePath();
        this.alias = this.runFolder.toString().matches("[\\w./+-]+") ? this.runFolder : temporary.resolve("run");
    }

    /** The profiler's options for one fork. A place that the user has named gets the same folders as the run folder would. */
    String options(ProfilerConfig profiler, PlannedRow row, String jdk, int fork) {
        Path own = Path.of(jdk, row.toString().replaceAll("[^\\w.]", "-"), "fork-" + fork);
        List<String> options = new ArrayList<>(List.of(profiler.getOpts().split(";", -1)));
        if (WITH_DIR.contains(profiler.getKlass())) {
            options.add("dir=" + folder(take(options, "dir").map(Path::of), own));
        } else if (WITH_SAVES.contains(profiler.getKlass())) {
            for (String save : SAVES) {
                if (options.stream().anyMatch((save + "=true")::equalsIgnoreCase)) {
                    Optional<Path> file = take(options, save + "ToFile").map(Path::of);
                    options.add(
                            file.isPresent()
                                    ? save + "ToFile="
                                            + folder(
                                                            file.map(named -> named.toAbsolutePath()
                                                                    .getParent()),
                                                            own)
                                                    .resolve(file.get().getFileName())
                                    : save + "To="
                                            + folder(take(options, save + "To").map(Path::of), own));
                }
            }
        } else {
            return profiler.getOpts();
        }
        options.removeIf(String::isEmpty);
        return String.join(";", options);
    }

    /** A profiler's output, with the run folder in place of the temporary link to it. */
    String withRealPaths(String text) {
        return text.replace(alias.toString(), runFolder.toString());
    }

    private static Optional<String> take(List<String> options, String name) {
        Optional<String> given =
                options.stream().filter(option -> option.startsWith(name + "=")).findFirst();
        given.ifPresent(options::remove);
        return given.map(option -> option.substring(name.length() + 1));
    }

    private Path folder(Optional<Path> named, Path own) {
        Path folder = named.orElse(alias.resolve(PROFILES)).resolve(own);
        try {
            if (!Files.exists(alias)) {
                Files.createSymbolicLink(alias, runFolder).toFile().deleteOnExit();
            }
            return Files.createDirectories(folder);
        } catch (IOException e) {
            throw new FixtureException(
                    "cannot make a folder for the profiler's files (" + e + "); name a writable one", e);
        }
    }
}
