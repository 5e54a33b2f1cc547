package dev.verbsbench.bench.jar;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/** A copy of benchmarks.jar in a folder of its own, which is also where it runs and keeps its temporary files and JMH's lock. */
final class Jar implements AutoCloseable {
    static final Path JDK = Path.of(System.getProperty("java.home"));

    /** The shortest run of a row. */
    static final String BRIEFLY = " --device builtin -wi 0 -i 1 -r 5ms";

    static final Pattern JVM_NOISE = Pattern.compile("WARNING|VM warning|Exception|\tat ");

    private static final Duration LIMIT = Duration.ofMinutes(4);

    final Path folder;
    final Map<String, String> environment = new HashMap<>();
    final List<String> jvmOptions = new ArrayList<>();
    final List<String> launcher = new ArrayList<>();
    Path jdk = JDK;
    private final List<Process> started = new ArrayList<>();

    /**
     * A process of the jar.
     *
     * @param process itself
     * @param outFile its standard output
     * @param errFile its standard error
     */
    record Launch(Process process, Path outFile, Path errFile) {
        String out() {
            return read(outFile);
        }

        String err() {
            return read(errFile);
        }

        int status() {
            return process.onExit()
                    .orTimeout(LIMIT.toSeconds(), TimeUnit.SECONDS)
                    .join()
                    .exitValue();
        }

        /** Whatever the status, users see neither a JVM's warning nor a stack trace. */
        Launch exits(int status) {
            assertThat(status()).as(() -> out() + err()).isEqualTo(status);
            assertThat(out() + err()).doesNotContainPattern(JVM_NOISE);
            return this;
        }

        void await(BooleanSupplier condition) {
            long end = System.nanoTime() + LIMIT.toNanos();
            while (!condition.getAsBoolean()) {
                assertThat(process.isAlive() && System.nanoTime() < end)
                        .as(this::err)
                        .isTrue();
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
            }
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
        Files.copy(Path.of(System.getProperty("verbsbench.jar")), folder.resolve("copy.jar"));
        Files.createDirectory(folder.resolve("tmp"));
        // A loaded machine must not fail a test.
        environment.put("VERBSBENCH_TIMEOUT", "60");
    }

    /** Takes words with spaces between them, and then arguments that may hold spaces. */
    Launch start(String words, Object... whole) throws IOException {
        List<String> command = new ArrayList<>(
                List.of(jdk.resolve("bin/java").toString(), "-Djava.io.tmpdir=" + folder.resolve("tmp")));
        command.addAll(0, launcher);
        command.addAll(jvmOptions);
        command.addAll(List.of("-jar", "copy.jar"));
        command.addAll(List.of(words.split(" ")));
        Stream.of(whole).map(String::valueOf).forEach(command::add);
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

    static String read(Path file) {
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
                    .orTimeout(LIMIT.toSeconds(), TimeUnit.SECONDS)
                    .join();
        }
    }
}
