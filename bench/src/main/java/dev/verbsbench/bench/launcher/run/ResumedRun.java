package dev.verbsbench.bench.launcher.run;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.verbsbench.bench.binding.BindingJar;
import dev.verbsbench.bench.command.Usage;
import dev.verbsbench.bench.host.HostFacts;
import dev.verbsbench.fixtures.Owner;
import dev.verbsbench.results.BadInputException;
import dev.verbsbench.results.RunFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A run folder that is to be resumed, locked and as it was found. It refuses to continue under other conditions. */
public final class ResumedRun implements AutoCloseable {
    private static final String START_AGAIN = "; start a new run instead";

    private static final List<String> MUST_MATCH = List.of(
            "/device/name",
            "/device/kind",
            "/device/firmware",
            "/device/port",
            "/device/linkLayer",
            "/device/rate",
            "/device/mtu",
            "/device/sl",
            "/device/tclass",
            "/device/pkeyIndex",
            "/device/pkey",
            "/device/relaxedOrdering",
            "/device/connection",
            "/client/cpu",
            "/client/kernel",
            "/client/rdmaCore",
            "/client/mlx5Variables",
            "/peer/host",
            "/peer/cpu",
            "/peer/kernel",
            "/peer/device.name",
            "/peer/device.firmware",
            "/peer/device.port",
            "/peer/device.rdmaCore",
            "/peer/mlx5Variables",
            "/peer/binding");

    private final Owner lock;
    private final Path folder;
    private final ObjectNode environment;

    private ResumedRun(Owner lock, Path folder, ObjectNode environment) {
        this.lock = lock;
        this.folder = folder;
        this.environment = environment;
    }

    /** The folder stays locked until this is closed. */
    public static ResumedRun open(Path folder) {
        return Owner.building(owner -> open(owner, folder));
    }

    private static ResumedRun open(Owner owner, Path folder) {
        Path file = folder.resolve(EnvironmentFile.NAME);
        if (!Files.isRegularFile(file)) {
            throw new BadInputException(
                    folder + " has no " + EnvironmentFile.NAME + ", so it is no run folder; name the folder of a run");
        }
        FolderTrust.require(folder);
        FolderTrust.protectNewFiles();
        DiskSpace.require(folder, "resume a copy of the folder elsewhere");
        boolean locked = FolderLock.take(owner, folder);
        // The reader of results knows every way in which a folder can be damaged.
        RunFolder _ = RunFolder.open(folder);
        ResumedRun resumed;
        try {
            resumed = new ResumedRun(owner, folder, new ObjectMapper().readValue(file.toFile(), ObjectNode.class));
        } catch (IOException e) {
            throw new BadInputException("cannot read " + file + ": " + e.getMessage());
        }
        resumed.requireResumableHere(locked);
        return resumed;
    }

    private void requireResumableHere(boolean locked) {
        if (!environment.path(RecordedCommand.KEY).isObject()) {
            throw refusal(
                    "it does not record its command, which earlier releases and runs under srun or mpirun leave out"
                            + START_AGAIN);
        }
        if (!locked && environment.path("status").asText().equals("running")) {
            throw refusal("it may still be running, and its file system has no locks to tell;"
                    + " if it is not, resume a copy on a local disk");
        }
        requireSame("the release", environment.path("tool").asText(), Build.tool());
        requireSame(
                "the host",
                environment.at("/client/host").asText(),
                HostFacts.collect().getOrDefault("host", ""));
        String directory = recordedCommand().directory();
        if (!directory.isEmpty() && !directory.equals(System.getProperty("user.dir"))) {
            throw refusal("its command has relative paths; resume it from " + directory);
        }
        for (JsonNode jar : environment.path(EnvironmentFile.BINDING_JARS)) {
            Path file = Path.of(jar.path("path").asText());
            requireSame(
                    "the checksum of " + file,
                    jar.path("sha256").asText(),
                    Usage.checked(() -> BindingJar.checksum(file)));
        }
    }

    public Path folder() {
        return folder;
    }

    public RecordedCommand recordedCommand() {
        return RecordedCommand.read(environment.path(RecordedCommand.KEY));
    }

    public long seed() {
        return environment.path("seed").asLong();
    }

    /** The outcome when nothing is left to measure. */
    RunOutcome unchanged(List<String> skipped, String reason) {
        RunFolder.open(folder).writeDerivedFiles();
        List<String> notes = Stream.concat(skipped.stream(), Stream.of(reason)).toList();
        return new RunOutcome(folder, !environment.path("rows").isEmpty(), List.of(), notes, "");
    }

    boolean isComplete() {
        return environment.path("status").asText().equals("complete");
    }

    boolean hasSkippedRows() {
        return !environment.path("skipped").isEmpty();
    }

    /** Its environment.json, provided that {@code now}, which a new run would write, describes the same measurement. */
    ObjectNode continuedBy(ObjectNode now) {
        if (environment.has(Build.KEY)) {
            requireSame(
                    "the build of the jar",
                    environment.path(Build.KEY).asText(),
                    now.path(Build.KEY).asText());
        }
        requireSame("the JDK", jdks(environment), jdks(now));
        for (String fact : MUST_MATCH) {
            requireSame(
                    "the " + fact.substring(1).replaceFirst("/", "'s "),
                    environment.at(fact).asText(),
                    now.at(fact).asText());
        }
        // A LID may be reassigned, but another GID means another network.
        if (now.at("/device/linkLayer").asText().equals("Ethernet")) {
            requireSame(
                    "the GID",
                    environment.at("/device/gid").asText(),
                    now.at("/device/gid").asText());
        }
        if (!environment.path(EnvironmentFile.PLAN).equals(now.path(EnvironmentFile.PLAN))) {
            throw refusal("its command now gives another plan: other rows, iterations, threads, completion vectors"
                    + " or JVM options, such as those of JAVA_TOOL_OPTIONS; restore them, or start a new run");
        }
        return environment.deepCopy();
    }

    List<StoredRow> rows(Path name) {
        Path file = folder.resolve(name);
        try {
            return Files.exists(file) ? StoredRow.split(Files.readString(file)) : List.of();
        } catch (IOException e) {
            throw refusal(file + " is damaged (" + e.getMessage() + ")" + START_AGAIN);
        }
    }

    private static String jdks(JsonNode environment) {
        return String.join(
                ", ",
                environment
                        .path("jdks")
                        .valueStream()
                        .map(jdk -> jdk.path("label").asText() + " ("
                                + jdk.path("vm").asText() + " at "
                                + jdk.path("java").asText() + ")")
                        .toList());
    }

    private void requireSame(String what, String then, String now) {
        if (!then.equals(now)) {
            throw refusal(what + " was '" + then + "' and is now '" + now
                    + "', and one folder never mixes the two; go back to the first, or start a new run");
        }
    }

    private BadInputException refusal(String reason) {
        return new BadInputException("cannot resume " + folder + ": " + reason);
    }

    @Override
    public void close() {
        lock.close();
    }
}
