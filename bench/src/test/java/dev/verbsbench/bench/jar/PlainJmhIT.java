package dev.verbsbench.bench.jar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.verbsbench.bench.binding.Binding;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The jar on a class path, as JMH's own main class, an IDE and the author of a binding use it. */
class PlainJmhIT {
    private static final String JMH = "org.openjdk.jmh.Main -wi 0 -i 1 -r 5ms -rf json -rff rows.json ";
    private static final String ON_BUILTIN = "-Dverbsbench.fork=builtin.json ";
    private static final String LAUNCHER = "dev.verbsbench.bench.launcher.boot.Boot ";
    private static final long LIMIT_SECONDS = 240;

    @TempDir
    Path folder;

    private String classPath = System.getProperty("test.jar");
    private final Set<ProcessHandle> started = new HashSet<>();
    private final Set<ProcessHandle> peers = new HashSet<>();

    @BeforeEach
    void writeSettings() throws IOException {
        Files.writeString(folder.resolve("builtin.json"), "{\"device\": {\"name\": \"builtin\"}}");
    }

    @AfterEach
    void endProcesses() {
        started.forEach(ProcessHandle::destroyForcibly);
    }

    @Test
    void aForkNeedsNoSettingsAndTakesItsPeerAlong() throws Exception {
        assumeFalse(Files.exists(Path.of("/sys/class/infiniband")), "the default device would be a real one");

        String out = java(0, JMH + "PostSend -p binding=ffm -p size=64 -p batch=1 -p signalled=true -f 1 -t 2");

        assertThat(out).containsOnlyOnce("# Device: builtin").doesNotContain("Exception");
        assertThat(rows()).singleElement().satisfies(PlainJmhIT::hasScore);
        assertThat(peers).hasSize(1).noneMatch(ProcessHandle::isAlive);
    }

    /** One JVM for all, on the class path of these tests, which is folders and jars as in an IDE. */
    @Test
    void everyBenchmarkGivesAScoreOrItsReason() throws Exception {
        classPath = System.getProperty("java.class.path");
        List<String> benchmarks = java(0, "org.openjdk.jmh.Main -l")
                .lines()
                .filter(line -> line.startsWith("dev.verbsbench."))
                .toList();

        String out = java(
                0,
                ON_BUILTIN + JMH + "-f 0 -p size=64 -p batch=1 -p signalled=true -p pages=touched -p inline=false"
                        + " -p match=mac -p stack=tcp");

        List<String> scored = rows().stream()
                .map(row -> row.path("benchmark").asText())
                .distinct()
                .toList();
        assertThat(benchmarks).hasSizeGreaterThan(30);
        assertThat(scored)
                .as(out)
                .containsExactlyInAnyOrderElementsOf(benchmarks.stream()
                        .filter(name -> !name.contains("RdmaCmSetup"))
                        .toList());
        assertThat(rows()).allSatisfy(PlainJmhIT::hasScore);
        assertThat(out).containsPattern("FixtureException: .*rdma_cm");
        assertThat(peers).isNotEmpty().noneMatch(ProcessHandle::isAlive);
    }

    @Test
    void meansOfInvocationsNeverPassForLatencies() throws Exception {
        String out = java(0, ON_BUILTIN + JMH + "SendLatency -p size=2 -f 0 -bm avgt,sample");

        assertThat(out).contains("would be the mean of 1024 operations");
        assertThat(rows()).extracting(row -> row.path("mode").asText()).containsExactly("avgt");
        assertThat(java(3, LAUNCHER + "check rows.json --max-latency p99=1s")).contains("judged no row");
    }

    @Test
    void aBindingIsOneClassAndItsServiceEntry() throws Exception {
        Path services = Files.createDirectories(folder.resolve("extra/META-INF/services"));
        Files.writeString(services.resolve(Binding.class.getName()), ExtraBinding.class.getName());
        Path classes = Path.of(ExtraBinding.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        classPath = String.join(File.pathSeparator, classPath, classes.toString(), "extra");

        assertThat(java(0, LAUNCHER + "PostPoll -lp --device builtin")).contains("ffm-critical, extra");
        String out = java(
                0,
                LAUNCHER + "PostPoll NativeCall -p binding=extra -f 1 -wi 0 -i 1 -r 5ms --device builtin --out run"
                        + " -jvmArgsAppend -Xlog:class+load:file=classes.log");

        assertThat(out).contains("empty calls run through c, jni");
        assertThat(folder.resolve("run/overhead.csv")).content().contains("PostPoll", "extra");
        // With a second subclass of the shared loops, their calls would no longer be inlined without a check.
        assertThat(Pattern.compile("\\w+Binding\\$\\w+(?= )|\\w+QueueLoops(?= )")
                        .matcher(Files.readString(folder.resolve("classes.log")))
                        .results()
                        .map(found -> found.group())
                        .filter(name -> !name.matches("CBinding.*|CQueueLoops")))
                .containsExactlyInAnyOrder("JavaQueueLoops", "ExtraBinding$1");
    }

    @Test
    void aPropertyThatNoForkReadsIsRefused() throws Exception {
        assertThat(java(2, LAUNCHER + "PostPoll --device builtin -jvmArgsAppend -Dverbsbench.typo=true"))
                .contains("-Dverbsbench.typo=true would have no effect");
    }

    private static void hasScore(JsonNode row) {
        assertThat(row.at("/primaryMetric/score").asDouble())
                .as(row.path("benchmark").asText())
                .isPositive();
    }

    private List<JsonNode> rows() throws IOException {
        return new ObjectMapper()
                .readTree(folder.resolve("rows.json").toFile())
                .valueStream()
                .toList();
    }

    /** Runs java to its end, noting every peer that it starts, and returns what it printed. */
    private String java(int status, String words) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(
                Jar.JDK.resolve("bin/java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Djava.io.tmpdir=" + folder,
                "-cp",
                classPath));
        command.addAll(List.of(words.split(" ")));
        Path out = folder.resolve("out.txt");
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(out.toFile());
        builder.environment().put("VERBSBENCH_TIMEOUT", "60");
        Process process = builder.start();
        started.add(process.toHandle());
        long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(LIMIT_SECONDS);
        while (!process.waitFor(50, TimeUnit.MILLISECONDS)) {
            assertThat(end - System.nanoTime()).as(() -> Jar.read(out)).isPositive();
            process.descendants().forEach(started::add);
            process.descendants().filter(PlainJmhIT::isPeer).forEach(peers::add);
        }
        assertThat(process.exitValue()).as(() -> Jar.read(out)).isEqualTo(status);
        return Jar.read(out);
    }

    /** The JDK cuts a long command line short, so the peer is known by an option before its class path. */
    private static boolean isPeer(ProcessHandle process) {
        return Stream.of(process.info().arguments().orElse(new String[0])).anyMatch("-XX:+UseSerialGC"::equals);
    }
}
