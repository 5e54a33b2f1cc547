package dev.verbsbench.bench.jar;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class OlderJdksIT extends WithJar {
    @BeforeEach
    void keepTheJvmsDefaults() {
        jar.startQuickly = false;
    }

    @Test
    void jniIsPairedAndCountedAndTheTwinCountsTheSameOnEveryJdk() throws IOException {
        jar.start(
                        "PollCq.ready -p binding=jni -p batch=1 -f 1 -wi 1 -w 20ms -i 1 -r 20ms --device builtin --out run",
                        "--jdk=17=" + Jar.olderJdk(17),
                        "--jdk=21=" + Jar.olderJdk(21),
                        "--jdk=new=" + Jar.JDK)
                .exits(0);
        assertThat(jar.json("run/results-17.json").at("/0/jdkVersion").asText()).startsWith("17");
        assertThat(jar.text("run/jmh.log")).doesNotContainPattern(Jar.Launch.JVM_NOISE);
        List<Map<String, String>> rows = jar.csv("run/overhead.csv");
        assertThat(rows).map(row -> row.get("jdk")).containsExactlyInAnyOrder("17", "21", "new");
        assertThat(rows.stream().map(row -> row.get("c_instructions")).distinct())
                .hasSize(1);
        // A read through the stand-in that the JIT had not inlined would add more than this.
        double newest = instructions(rows, "new");
        assertThat(instructions(rows, "17")).isBetween(newest - 15, newest + 15);
        assertThat(instructions(rows, "21")).isBetween(newest - 15, newest + 15);
    }

    private static double instructions(List<Map<String, String>> rows, String jdk) {
        return rows.stream()
                .filter(row -> row.get("jdk").equals(jdk))
                .mapToDouble(row -> Double.parseDouble(row.get("instructions")))
                .findFirst()
                .orElseThrow();
    }

    @Test
    void rowsThatNeedANewerJdkAreSkippedThereAndFailNothing() throws IOException {
        String rows = "NativeCall -p binding=jni,ffm -f 1 --out run" + Jar.BRIEFLY;
        Jar.Launch run = jar.start(rows, "--jdk=17=" + Jar.olderJdk(17), "--jdk=new=" + Jar.JDK)
                .exits(0);
        String line = "Skipped on JDK 17: ffm needs JDK 22 or later";
        assertThat(run.out() + run.err()).contains(line);
        JsonNode old = jar.json("run/results-17.json");
        assertThat(Jar.names(old)).containsExactly("NativeCall.empty jni");
        assertThat(old.at("/0/secondaryMetrics").has("paired.with.ffm")).isFalse();
        assertThat(Jar.names(jar.json("run/results-new.json"))).hasSize(2);

        Jar.Launch resumed = jar.start("--resume run").exits(0);
        assertThat(resumed.out() + resumed.err()).contains(line, "nothing was measured");
        assertThat(jar.json("run/environment.json").path("skipped"))
                .map(row -> row.path("jdk").asText() + ": " + row.path("reason").asText())
                .containsExactly("17: ffm needs JDK 22 or later");
    }

    @Test
    void aListingNamesTheBenchmarksThatWouldBeSkipped() throws IOException {
        Jar.Launch list = jar.start("-l SendLatency|PostRecv -p binding=jni --device builtin --jdk", Jar.olderJdk(21))
                .exits(0);
        assertThat(list.out()).contains("PostRecv").doesNotContain("SendLatency");
        assertThat(list.err()).contains("SendLatency needs JDK 22 or later");
    }

    @Test
    void aJdkBefore17IsRefused() throws IOException {
        Path java = Files.writeString(
                jar.folder.resolve("java11"),
                "#!/bin/sh\necho ' java.specification.version = 11'\necho ' java.version = 11.0.2'\n");
        assertThat(java.toFile().setExecutable(true)).isTrue();
        assertThat(jar.start("NativeCall --jdk", java).exits(2).err()).contains("Java 11.0.2", "17 or later");
    }
}
