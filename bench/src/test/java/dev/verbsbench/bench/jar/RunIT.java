package dev.verbsbench.bench.jar;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunIT extends WithJar {
    @Test
    void jmhsOptionsWorkAndTheRunFolderIsWhole() throws IOException {
        jar.startQuickly = false;
        Jar.Launch run = jar.start(
                        "PostSend -p binding=ffm -p size=64 -p batch=4 -p signalled=true -f 2 -t 2 -opi 1000 -bm thrpt -prof gc -rf scsv -rff mine.txt --out run"
                                + Jar.BRIEFLY,
                        "-jvm",
                        Jar.JDK.resolve("bin/java"),
                        "--label",
                        "my label")
                .exits(0);
        assertThat(run.err()).startsWith("Device builtin").contains("NIC");
        assertThat(run.out()).contains("PostSend.post");
        JsonNode row = jar.json("run/results.json").path(0);
        assertThat(row.path("mode").asText()).isEqualTo("thrpt");
        assertThat(row.path("threads").asInt()).isEqualTo(2);
        assertThat(row.path("forks").asInt()).isEqualTo(2);
        assertThat(row.at("/primaryMetric/rawData")).hasSize(2);
        assertThat(row.path("secondaryMetrics").fieldNames())
                .toIterable()
                .contains("gc.alloc.rate.norm", "paired.ratio", "paired.overhead");
        assertThat(jar.text("mine.txt")).startsWith("\"Benchmark\";\"Mode\"").contains("PostSend.post");
        JsonNode environment = jar.json("run/environment.json");
        assertThat(environment.path("status").asText()).isEqualTo("complete");
        assertThat(environment.path("label").asText()).isEqualTo("my label");
        assertThat(environment.at("/rows/0/opsPerInvocation").asInt()).isEqualTo(1000);
        assertThat(jar.csv("run/summary.csv"))
                .isNotEmpty()
                .allSatisfy(line ->
                        assertThat(line).containsEntry("device", "builtin").containsEntry("forks", "2"));
        assertThat(jar.text("run/report.html")).contains("my label");
        assertThat(jar.text("run/jmh.log")).contains("Iteration").doesNotContainPattern(Jar.Launch.JVM_NOISE);
        assertThat(jar.folder.resolve("tmp")).isDirectoryNotContaining("glob:**/verbsbench-run*");
    }

    @Test
    void aListingShowsWhatTheSameCommandMeasures() throws IOException {
        String command =
                "RawEthRule.create|Send RdmaCmSetup.connect -e Latency|Bandwidth|Inline -p binding=ffm --suite quick -f 0"
                        + Jar.BRIEFLY;
        Jar.Launch listing = jar.start(command + " -l").exits(0);
        jar.start(command + " --out run").exits(0);

        assertThat(listing.out().lines().skip(1))
                .containsExactlyInAnyOrder(
                        "dev.verbsbench.bench.verbs.PostSend.post", "dev.verbsbench.bench.verbs.RawEthRule.create")
                .containsExactlyElementsOf(jar.json("run/results.json").findValuesAsText("benchmark"));
        assertThat(listing.err()).contains("RdmaCmSetup.connect", "has no rdma_cm");
    }

    @Test
    void invocationsThatAreTooShortGiveNoRatioAndSayWhy() throws IOException {
        Jar.Launch run = jar.start(
                        "PostPoll SendBandwidth.oneWay -p binding=jni -p batch=1 -p size=2 -p signalEvery=1 -opi 1 -f 1 --out run"
                                + Jar.BRIEFLY)
                .exits(0);

        assertThat(run.err()).contains("no ratio to C", "raise -opi");
        assertThat(jar.json("run/results.json"))
                .hasSize(2)
                .allSatisfy(row -> assertThat(row.path("secondaryMetrics").fieldNames())
                        .toIterable()
                        .filteredOn(name -> name.startsWith("paired."))
                        .containsExactly("paired.alloc", "paired.method"));
        assertThat(jar.json("run/environment.json").path("rows"))
                .allMatch(row -> row.path("unpaired").asText().contains("1 operation"));
    }

    @Test
    void eachForksRecordingIsInTheRunFolderAndIsNoMetric() throws IOException {
        Jar.Launch run = jar.start("NativeCall -p binding=ffm -f 2 -prof jfr" + Jar.BRIEFLY, "--out", "my run")
                .exits(0);

        try (Stream<Path> files = Files.walk(jar.folder)) {
            assertThat(files.filter(file -> file.toString().endsWith(".jfr")))
                    .hasSize(2)
                    .allSatisfy(file -> {
                        assertThat(file)
                                .startsWith(jar.folder.resolve("my run/profiles"))
                                .isNotEmptyFile();
                        assertThat(run.out()).contains(file.toString());
                    });
        }
        assertThat(jar.json("my run/results.json").at("/0/secondaryMetrics").has("jfr"))
                .isFalse();
    }

    @ParameterizedTest
    @CsvSource({"-Xmx4m, Java heap space", "-XX:MaxMetaspaceSize=4m -v SILENT, Metaspace"})
    void aForkWithoutMemoryEndsWithThatCause(String options, String memory) throws IOException {
        jar.startQuickly = false;
        jar.start("PostPoll -p binding=ffm -p batch=1 -f 1 --out run -jvmArgsAppend " + options + Jar.BRIEFLY)
                .exits(3);

        assertThat(jar.json("run/environment.json").at("/failed/0/reason").asText())
                .contains("OutOfMemoryError: " + memory);
    }

    @Test
    void everyModeGivesAScore() throws IOException {
        Jar.Launch run = jar.start("PostPoll -p binding=jni -p batch=1 -f 0 -bm all --out run" + Jar.BRIEFLY)
                .exits(0);
        assertThat(jar.json("run/results.json"))
                .allMatch(row -> row.at("/primaryMetric/score").asDouble() > 0)
                .map(row -> row.path("mode").asText())
                .containsExactlyInAnyOrder("thrpt", "avgt", "sample", "ss");
        assertThat(run.err()).contains("-bm sample");
    }

    @Test
    void aRunOfSkippedRowsAloneIsNoSuccess() throws IOException {
        assertThat(jar.start("MrRegistration.register -p binding=ffm-critical --out run" + Jar.BRIEFLY)
                        .exits(3)
                        .err())
                .contains("Skipped MrRegistration.register", "Nothing was measured");
        assertThat(jar.json("run/results.json")).isEmpty();
    }

    @Test
    void theRunsOwnPeerIgnoresTheUsersJvmOptions() throws IOException {
        jar.startQuickly = false;
        jar.environment.put("JAVA_TOOL_OPTIONS", "-XX:+UseParallelGC");
        jar.start("PostRecv -p binding=c -p batch=1 -f 0" + Jar.BRIEFLY).exits(0);
    }

    /** Gates on allocation, so that the outcome rests neither on this machine's speed nor on its load. */
    @Test
    void aRunIsGatedWithComparesOptionsOnTheRowsThatItSelects() throws IOException {
        String rows = "NativeCall -f 2" + Jar.BRIEFLY;
        String gate = " --baseline base --gate-on paired.alloc --threshold NativeCall=1%";
        jar.start(rows + " -p binding=c,jni --out base").exits(0);
        JsonNode results = jar.json("base/results.json");
        for (JsonNode row : results) {
            ArrayNode forks = ((ObjectNode) row.at("/secondaryMetrics/paired.alloc")).putArray("rawData");
            forks.addArray().add(-1000);
            forks.addArray().add(-1000);
        }
        Files.writeString(jar.folder.resolve("base/results.json"), results.toString());

        assertThat(jar.start(rows + " -p binding=c --out new" + gate).exits(1).out())
                .contains("REGRESSED: 1 of 1 row", "did not select");
        assertThat(jar.csv("new/comparison.csv"))
                .singleElement()
                .satisfies(row ->
                        assertThat(row).containsEntry("metric", "paired.alloc").containsEntry("threshold", "0.01"));
        assertThat(jar.text("new/report.html")).contains("REGRESSED: 1 of 1 row");
        assertThat(jar.start(rows + gate + " --threshold Nope=1%").exits(2).err())
                .contains("'Nope' matches no row");
        assertThat(jar.folder.resolve("runs")).doesNotExist();
    }

    @Test
    void theSelfCheckCatchesAddedInstructionsAndReportsItsOtherFindings() throws IOException {
        Jar.Launch check = jar.start("self-check --forks 2 --out checks");
        assertThat(check.exits(check.status() == 0 ? 0 : 1).out())
                .containsPattern("quiet-5%-more-instructions: instructions \\+5.\\d%, .*regressed")
                .containsPattern("busy-5%-more-instructions: instructions \\+5.\\d%, .*regressed")
                .contains("busy-unchanged: instructions +0.0%")
                .containsPattern("added \\d+\\.\\d+ ns, found -?\\d+\\.\\d+ ns")
                .containsPattern("False alarms: \\d of 2");
        assertThat(jar.folder.resolve("checks/run-1/quiet-unchanged/report.html"))
                .exists();
    }
}
