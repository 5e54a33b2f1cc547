package dev.verbsbench.bench.fork;

import dev.verbsbench.bench.binding.BindingJar;
import dev.verbsbench.bench.peer.Peer;
import dev.verbsbench.fixtures.DeviceChoice;
import dev.verbsbench.fixtures.FixtureException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * All that a fork is told beside JMH's options. It is one JSON file, in which every key is optional. The launcher keeps the
 * file in a private folder, because it holds the token and JVM arguments are visible to other users.
 *
 * @param folder that folder, where the fork leaves its report; without one it prints its warnings
 * @param device the device to open
 * @param peer the server; without one, a benchmark that needs it starts its own
 * @param cpus a CPU for each benchmark thread, as far as they go
 * @param vectors the completion vectors
 * @param paired whether to pair the binding with its C twin
 * @param mayFillLink whether a benchmark may flood a real port. The launcher plans one only when it is named
 * @param endsWithLauncher whether standard input is a pipe from the launcher, which it is not with {@code -f 0}
 * @param bindingJars the users' bindings
 * @param task what differs from fork to fork
 */
public record ForkSettings(
        @Nullable Path folder,
        DeviceChoice device,
        @Nullable Peer peer,
        List<Integer> cpus,
        Vectors vectors,
        boolean paired,
        boolean mayFillLink,
        boolean endsWithLauncher,
        List<BindingJar> bindingJars,
        ForkTask task) {
    /** Names the file. Without it a fork uses the default device and a peer of its own. */
    public static final String PROPERTY = "verbsbench.fork";

    private static final DeviceChoice DEFAULT_DEVICE = new DeviceChoice(null, null, null);

    /** A key that the file leaves out arrives as null. */
    public ForkSettings {
        device = Objects.requireNonNullElse(device, DEFAULT_DEVICE);
        cpus = Objects.requireNonNullElse(cpus, List.of());
        vectors = Objects.requireNonNullElse(vectors, Vectors.DEFAULT);
        bindingJars = Objects.requireNonNullElse(bindingJars, List.of());
        task = Objects.requireNonNullElse(task, ForkTask.PLAIN);
    }

    /** The settings of a launcher's run. */
    public ForkSettings(
            Path folder,
            DeviceChoice device,
            @Nullable Peer peer,
            List<Integer> cpus,
            Vectors vectors,
            boolean paired) {
        this(folder, device, peer, cpus, vectors, paired, true, false, List.of(), ForkTask.PLAIN);
    }

    public static ForkSettings current() {
        String file = System.getProperty(PROPERTY);
        return file == null
                ? new ForkSettings(
                        null,
                        DEFAULT_DEVICE,
                        null,
                        List.of(),
                        Vectors.DEFAULT,
                        false,
                        false,
                        false,
                        List.of(),
                        ForkTask.PLAIN)
                : ForkFiles.read(Path.of(file), ForkSettings.class);
    }

    public ForkSettings with(List<BindingJar> jars) {
        return new ForkSettings(folder, device, peer, cpus, vectors, paired, mayFillLink, endsWithLauncher, jars, task);
    }

    public Path privateFolder() {
        return Objects.requireNonNull(folder);
    }

    /** The value of {@link #PROPERTY}. */
    public Path file() {
        return privateFolder().resolve("settings.json");
    }

    /** Writes the file for the next fork, and empties the last one's report. */
    public void publish(boolean forked, ForkTask next) {
        // For a Ctrl-C, after which nothing else may remove them.
        List.of(file(), reportFile()).forEach(path -> path.toFile().deleteOnExit());
        ForkFiles.write(
                file(),
                new ForkSettings(folder, device, peer, cpus, vectors, paired, mayFillLink, forked, bindingJars, next));
        leave(ForkReport.ofThreads(List.of()));
    }

    void leave(ForkReport report) {
        if (folder == null) {
            report.warnings().forEach(warning -> PlainJmh.print("Warning: " + warning));
        } else {
            ForkFiles.write(reportFile(), report);
        }
    }

    /** That of the latest fork. */
    public ForkReport report() {
        return ForkFiles.read(reportFile(), ForkReport.class);
    }

    /** A fork cannot see the pattern that selected it, so it cannot tell whether the user meant this benchmark. */
    void requireMayFillLink(String deviceName) {
        if (!mayFillLink && !deviceName.equals(DeviceChoice.BUILTIN)) {
            throw new FixtureException("this benchmark would fill the link of " + deviceName
                    + "; if you mean that, name it to java -jar benchmarks.jar, or set \"mayFillLink\": true in the file"
                    + " that -D" + PROPERTY + " names");
        }
    }

    private Path reportFile() {
        return privateFolder().resolve("report.json");
    }
}
