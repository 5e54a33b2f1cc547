package dev.verbsbench.bench.jar;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class JdksIT extends WithJar {
    /** JDK 22 under scripts/test, and otherwise the JDK that runs the tests. */
    private static final Path OLDEST = Path.of(System.getProperty("test.jdk22", Jar.JDK.toString()));

    @Test
    void twoJdksGiveAFileEachAndOneMatrix() throws IOException {
        jar.startQuickly = false;
        Jar.Launch run = jar.start(
                        "PostPoll -p binding=ffm -p batch=1 -f 2 --out run --baseline-jdk second" + Jar.BRIEFLY,
                        "--jdk",
                        "first=" + OLDEST,
                        "--jdk",
                        "second=" + Jar.JDK.resolve("bin/java"))
                .exits(0);
        assertThat(run.out())
                .containsPattern("first +[\\d.]+ +\\+?[-\\d.]+ +\\d")
                .containsPattern("second +[\\d.]+ +\\+?[-\\d.]+ +\\d")
                .contains("against JDK second");
        assertThat(Path.of(jar.json("run/results-first.json").at("/0/jvm").asText()))
                .startsWith(OLDEST);
        assertThat(Path.of(jar.json("run/results-second.json").at("/0/jvm").asText()))
                .startsWith(Jar.JDK);
        assertThat(jar.json("run/environment.json").path("baselineJdk").asText())
                .isEqualTo("second");
        assertThat(jar.csv("run/overhead.csv"))
                .allSatisfy(JdksIT::hasAnIntervalUnlessAForkWasDisturbed)
                .map(line -> line.get("jdk"))
                .containsExactlyInAnyOrder("first", "second");
        assertThat(jar.text("run/report.html")).contains("first", "second", "PostPoll");
        assertThat(jar.text("run/jmh.log")).doesNotContainPattern(Jar.Launch.JVM_NOISE);
    }

    /** Whether one of two forks is left out depends on the machine's load. */
    private static void hasAnIntervalUnlessAForkWasDisturbed(Map<String, String> line) {
        double ratio = Double.parseDouble(line.get("ratio"));
        if (line.get("disturbed_forks").equals("0")) {
            assertThat(ratio)
                    .isBetween(Double.parseDouble(line.get("ratio_low")), Double.parseDouble(line.get("ratio_high")));
        } else {
            assertThat(line).containsEntry("disturbed_forks", "1").containsEntry("ratio_low", "");
        }
    }

    @Test
    void aVariantsOptionsReachOnlyItsOwnForks() throws IOException {
        jar.startQuickly = false;
        jar.start(
                        "NativeCall -p binding=c -f 1 --out run --jvm-variant plain=" + Jar.BRIEFLY,
                        "--jvm-variant",
                        "small=-XX:+UseSerialGC -Xmx64m")
                .exits(0);
        assertThat(jar.json("run/results-small.json").at("/0/jvmArgs"))
                .map(JsonNode::asText)
                .contains("-XX:+UseSerialGC", "-Xmx64m");
        assertThat(jar.json("run/results-plain.json").at("/0/jvmArgs"))
                .map(JsonNode::asText)
                .isNotEmpty()
                .doesNotContain("-Xmx64m");
    }

    @Test
    void everyBenchmarkRunsThroughEveryBindingOnTheOldestJdk() throws IOException {
        jar.jdk = OLDEST;
        jar.start(
                        ". -f 0 -opi 8 -p size=64 -p batch=4 -p pages=fresh -p inline=true -p signalled=false -p match=mac --out run"
                                + Jar.BRIEFLY)
                .exits(0);
        JsonNode results = jar.json("run/results.json");
        assertThat(Jar.names(results))
                .contains(
                        "MirrorLatency.sync ffm",
                        "MirrorLatency.sync c",
                        "RsocketBandwidth.oneWay ffm",
                        "RsocketBandwidth.oneWay c",
                        "CopyOrRegister.copy c",
                        "CopyOrRegister.register jni",
                        "RawEthRule.create jni")
                .filteredOn(name -> !name.matches("(Mirror|Rsocket|RawEth|CopyOrRegister).*"))
                .hasSize(10 * 6 + 4 * 5 + 12 * 3)
                .doesNotHaveDuplicates();
        assertThat(results).allMatch(row -> row.at("/primaryMetric/score").asDouble() > 0);
        assertThat(results).allMatch(row -> row.path("secondaryMetrics").has("paired.alloc"));
        assertThat(results)
                .filteredOn(row -> row.at("/secondaryMetrics").has("gap.mean"))
                .hasSize(6);
    }

    static List<Path> oldJavas() throws IOException {
        Set<Path> homes = new TreeSet<>();
        for (File home : Objects.requireNonNullElse(new File("/usr/lib/jvm").listFiles(), new File[0])) {
            Path release = home.toPath().resolve("release");
            if (new File(home, "bin/java").canExecute()
                    && Files.exists(release)
                    && Pattern.compile("JAVA_VERSION=\"(1[1-9]|2[01])\\b")
                            .matcher(Jar.read(release))
                            .find()) {
                homes.add(home.toPath().toRealPath());
            }
        }
        return List.copyOf(homes);
    }

    /** BootTest covers the same decisions on a machine that has no older Java. */
    @ParameterizedTest(allowZeroInvocations = true)
    @MethodSource("oldJavas")
    void anOlderJavaRerunsTheJarOnANewerOne(Path home) throws IOException {
        jar.startQuickly = false;
        jar.jdk = home;
        jar.environment.put("JAVA_HOME", Jar.JDK.toString());
        assertThat(jar.start("PostPoll -p binding=fmm").exits(2).err()).contains("Java 22", "rerunning", "'fmm'");
    }
}
