package dev.verbsbench.bench.jar;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.verbsbench.bench.launcher.cli.Execution;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/** A copy of benchmarks.jar in a folder of its own, which is also where it runs and keeps its temporary files and JMH's lock. */
public final class Jar implements AutoCloseable {
    public static final Path JDK = Path.of(System.getProperty("java.home"));

    static final String NAME = "benchmarks.jar";

    /** The shortest run of a row. */
    static final String BRIEFLY = " --device builtin -wi 0 -i 1 -r 5ms";

    /** The jar's classes, parsed and verified ahead of time, if scripts/test has archived them. */
    private static final String ARCHIVE = System.getProperty("test.archive");

    final Path folder;
    final Map<String, String> environment = new HashMap<>();
    final List<String> jvmOptions = new ArrayList<>();
    final List<String> launcher = new ArrayList<>();
    Path jdk = JDK;

    /** Forks inherit these options. A test that is about the JVM's own defaults turns them off. */
    boolean startQuickly = true;

    private final List<Process> started = new ArrayList<>();

    /**
     * A process.
     *
     * @param process itself
     * @param outFile its standard output
     * @param errFile its standard error
     */
    public record Launch(Process process, Path outFile, Path errFile) implements Execution {
        @Override
        public String out() {
            return read(outFile);
        }

        @Override
        public String err() {
            return read(errFile);
        }

        @Override
        public int status() {
            return process.onExit()
                    .orTimeout(Execution.LIMIT.toSeconds(), TimeUnit.SECONDS)
                    .join()
                    .exitValue();
        }

        @Override
        public boolean isAlive() {
            return process.isAlive();
        }

        public Launch exits(int status) {
            requireStatus(status);
            return this;
        }

        Optional<ProcessHandle> child(String mainClass) {
            return process.children()
                    .filter(child -> List.of(child.info().arguments().orElse(new String[0])).stream()
                            .anyMatch(word -> word.endsWith(mainClass)))
                    .findFirst();
        }
    }

    Jar(Path folder) throws IOException {
        this.folder = folder;
        // The archive of classes fits only a jar with the same name and time.
        Files.copy(Path.of(System.getProperty("test.jar")), folder.resolve(NAME), StandardCopyOption.COPY_ATTRIBUTES);
        Files.createDirectory(folder.resolve("tmp"));
        // A loaded machine must not fail a test.
        environment.put("VERBSBENCH_TIMEOUT", "60");
    }

    /** Takes words with spaces between them, and then arguments that may hold spaces. */
    Launch start(String words, Object... whole) throws IOException {
        List<String> arguments = new ArrayList<>(List.of("-jar", NAME));
        arguments.addAll(List.of(words.split(" ")));
        Stream.of(whole).map(String::valueOf).forEach(arguments::add);
        return startJava(arguments);
    }

    /** Runs a source file with the jar on its class path. */
    Launch startProgram(Path source) throws IOException {
        return startJava(List.of("--enable-native-access=ALL-UNNAMED", "-cp", NAME, source.toString()));
    }

    private Launch startJava(List<String> arguments) throws IOException {
        List<String> command = new ArrayList<>(
                List.of(jdk.resolve("bin/java").toString(), "-Djava.io.tmpdir=" + folder.resolve("tmp")));
        command.addAll(0, launcher);
        if (startQuickly) {
            command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
            if (ARCHIVE != null && jdk.equals(JDK)) {
                command.addAll(List.of("-XX:SharedArchiveFile=" + ARCHIVE, "-Xlog:cds*=off,aot*=off"));
            }
        }
        command.addAll(jvmOptions);
        command.addAll(arguments);
        Path out = folder.resolve(started.size() + ".out");
        Path err = folder.resolve(started.size() + ".err");
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile());
        builder.environment().remove("VERBSBENCH_TOKEN");
        builder.environment().putAll(environment);
        started.add(builder.start());
        return new Launch(started.getLast(), out, err);
    }

    String text(String file) {
        return read(folder.resolve(file));
    }

    JsonNode json(String file) throws IOException {
        return new ObjectMapper().readTree(text(file));
    }

    List<Map<String, String>> csv(String file) throws IOException {
        try (CSVParser parser = CSVParser.parse(
                text(file), CSVFormat.RFC4180.builder().setHeader().get())) {
            return parser.stream().map(CSVRecord::toMap).toList();
        }
    }

    /** Each row of a JSON list as its class, method and binding. */
    static List<String> names(JsonNode rows) {
        return rows.valueStream()
                .map(row -> row.path("benchmark").asText().replace("dev.verbsbench.bench.verbs.", "") + " "
                        + row.at("/params/binding").asText())
                .toList();
    }

    /** The home of JDK 17 or 21, which scripts/test provides. */
    public static Path olderJdk(int feature) {
        String property = "test.jdk" + feature;
        return Path.of(Objects.requireNonNull(System.getProperty(property), "use scripts/test, or set -D" + property));
    }

    public static String read(Path file) {
        try {
            return new String(Files.readAllBytes(file), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        for (Process process : started) {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly()
                    .onExit()
                    .orTimeout(Execution.LIMIT.toSeconds(), TimeUnit.SECONDS)
                    .join();
        }
    }
}
