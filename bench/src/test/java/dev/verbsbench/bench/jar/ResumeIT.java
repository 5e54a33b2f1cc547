package dev.verbsbench.bench.jar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.verbsbench.bench.host.Cpus;
import dev.verbsbench.bench.launcher.run.ResumedRun;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ResumeIT extends WithJar {
    private static final List<String> ALL = List.of("NativeCall.empty c", "PollCq.empty c", "PostPoll.postAndPoll c");

    @Test
    void ctrlCLeavesOnlyTheFinishedRowsAndResumingRunsTheRest() throws IOException {
        // As in a terminal, the signal goes to the whole group. A test that runs in the background would ignore it.
        jar.launcher.addAll(List.of("env", "--default-signal=INT", "setsid"));
        jar.jvmOptions.add("-Dof.the.first.launcher=true");
        Jar.Launch first =
                Faults.caughtIn("PollCq.empty", jar.start(Faults.THREE_ROWS + " -rff all.json -rf json --out run"));
        List<ProcessHandle> children = first.process().descendants().toList();
        Faults.signal("INT", -first.process().pid());
        assertThat(first.exits(128 + 2).err())
                .contains("Interrupted", "--resume run")
                .doesNotContain("FAILED");
        assertThat(children).hasSize(2).allMatch(Faults::hasEnded);
        String one = interruptedWith(1);

        jar.jvmOptions.clear();
        Jar.Launch second = Faults.caughtIn("PollCq.empty", jar.start("--resume run"));
        assertThatThrownBy(() -> ResumedRun.open(jar.folder.resolve("run")).close())
                .hasMessageContaining("another process");
        children = Faults.caughtIn("PostPoll", second).process().descendants().toList();
        second.process().destroy();
        assertThat(second.exits(128 + 15).err()).doesNotContain("] NativeCall");
        assertThat(children).hasSize(2).allMatch(Faults::hasEnded);
        String two = interruptedWith(2);
        assertThat(two).startsWith(one);

        Jar.Launch third = jar.start("--resume run").exits(0);
        assertThat(third.err()).contains(": 1 row,").doesNotContain("] NativeCall", "] PollCq");
        assertThat(third.out()).contains("NativeCall.empty", "PostPoll.postAndPoll");
        assertThat(jar.text("run/results.json")).startsWith(two).isEqualTo(jar.text("all.json"));
        assertThat(jar.json("run/results.json"))
                .allMatch(row -> row.path("jvmArgs").toString().contains("of.the.first.launcher"));
        assertThat(jar.text("run/jmh.log")).contains("NativeCall", "PostPoll");
        assertComplete("run");
    }

    private String interruptedWith(int rows) throws IOException {
        assertThat(jar.json("run/environment.json").path("status").asText()).isEqualTo("interrupted");
        assertThat(Jar.names(jar.json("run/results.json"))).isEqualTo(ALL.subList(0, rows));
        assertThat(jar.text("run/summary.csv")).contains("NativeCall.empty");
        assertThat(jar.folder.resolve("run")).isDirectoryNotContaining("glob:**/.*");
        try (Stream<Path> left = Files.walk(jar.folder.resolve("tmp"))) {
            assertThat(left.skip(1).map(file -> file.getFileName().toString()))
                    .as("only JMH's lock and the cache of libraries")
                    .allMatch(name -> name.matches("jmh\\.lock|verbsbench-\\d+|libverbsbench-.*\\.so"));
        }
        return finishedRows();
    }

    /** results.json up to the end of its last row. */
    private String finishedRows() {
        String results = jar.text("run/results.json");
        return results.substring(0, results.lastIndexOf('}') + 1);
    }

    @Test
    void aKilledPeerFailsItsRowAndResumingRunsThatAgain() throws IOException {
        Jar.Launch run = Faults.caughtIn("PollCq.empty", jar.start(Faults.THREE_ROWS + " --out run"));
        run.child("OwnPeer").orElseThrow().destroyForcibly();
        assertThat(run.exits(3).err()).contains("FAILED PollCq.empty", "did not finish: 2", "--resume run");
        JsonNode environment = jar.json("run/environment.json");
        assertThat(environment.path("status").asText()).isEqualTo("failed");
        assertThat(Jar.names(environment.path("failed"))).containsExactly("PollCq.empty c");
        assertThat(environment.at("/failed/0/reason").asText()).contains("the peer at");
        assertThat(Jar.names(jar.json("run/results.json"))).containsExactly("NativeCall.empty c");

        String before = jar.text("run/environment.json");
        jar.environment.put("_JAVA_OPTIONS", "-Dlater=true");
        assertThat(jar.start("--resume run").exits(2).err()).contains("another plan");
        assertThat(jar.text("run/environment.json")).isEqualTo(before);

        jar.environment.remove("_JAVA_OPTIONS");
        Path file = jar.folder.resolve("run/environment.json");
        assertThat(environment.path("build").asText()).isNotEmpty();
        Files.writeString(file, ((ObjectNode) environment).without("build").toString());
        assertThat(jar.start("--resume run").exits(0).err()).contains("which build");
        assertComplete("run");
    }

    @Test
    void aKilledRunIsResumedAndARowThatThePeerCannotLockWaitsForAnotherServer() throws IOException {
        Jar.Launch roomy = Faults.server(jar, "--cpu", "none");
        Faults.limitLockedMemory(jar, 1 << 20);
        Jar.Launch tight = Faults.server(jar, "--cpu", Cpus.allowed().getLast());
        jar.launcher.clear();
        Jar.Launch first = jar.start("NativeCall PollCq.empty PostSend -p size=1048576 -p signalled=true -opi 8"
                + Faults.CONNECTED + " -f 1 -i 1 -r 1s --out run --peer " + Faults.address(tight));
        first.await(() -> Faults.iterations(jar, "run") == 2);
        assertThat(Faults.killAndSeeChildrenEnd(first)).isEqualTo(1);
        assertThat(first.status()).isEqualTo(128 + 9);
        assertThat(jar.json("run/environment.json").path("status").asText()).isEqualTo("running");
        assertThat(Jar.names(jar.json("run/results.json"))).isEqualTo(ALL.subList(0, 1));
        String one = finishedRows();

        assertThat(jar.start("--resume run").exits(0).err())
                .containsPattern("Skipped PostSend.*at the peer, .*ulimit -l")
                .doesNotContain("] NativeCall", "Warning: the rows after", "which build");
        assertThat(Jar.names(jar.json("run/results.json"))).isEqualTo(ALL.subList(0, 2));
        String two = finishedRows();
        assertThat(two).startsWith(one);

        String complete = jar.text("run/environment.json");
        assertThat(jar.start("--resume run").exits(0).err()).contains("Skipped PostSend", "still cannot run");
        assertThat(tight.process().destroyForcibly().onExit()).succeedsWithin(Duration.ofMinutes(1));
        assertThat(jar.start("--resume run").exits(0).err()).contains("cannot be tried again", "cannot reach");
        assertThat(jar.text("run/environment.json")).isEqualTo(complete);

        assertThat(jar.start("--resume run --peer " + Faults.address(roomy))
                        .exits(0)
                        .err())
                .contains("after the first 2", "pinnedTo none");
        assertThat(finishedRows()).startsWith(two);
        assertThat(Jar.names(jar.json("run/results.json"))).hasSize(3).endsWith("PostSend.post c");
        assertThat(jar.json("run/environment.json").path("skipped")).isEmpty();
    }

    @Test
    void aDiskThatFillsUpStopsTheRunAndACopyCanBeResumed() throws IOException {
        Faults.withPrivateMounts(
                jar, "mkdir disk; mount -t tmpfs -o size=2m disk disk; trap 'cp -r disk/run rescued' EXIT; \"$@\"");
        Jar.Launch run = jar.start(Faults.THREE_ROWS + " --out disk/run");
        run.await(() -> run.err().contains("] PollCq.empty"));
        Path filler = Path.of("/proc/" + run.process().pid() + "/cwd/disk/filler");
        assertThatThrownBy(() -> Files.write(filler, new byte[4 << 20])).hasMessageContaining("No space left");
        assertThat(run.exits(3).err()).contains("No space left on device", "is intact", "--resume disk/run");
        assertThat(Jar.names(jar.json("rescued/results.json"))).containsExactly("NativeCall.empty c");
        assertThat(jar.folder.resolve("rescued")).isDirectoryNotContaining("glob:**/.*");

        jar.launcher.clear();
        jar.start("--resume rescued").exits(0);
        assertComplete("rescued");
        String results = jar.text("rescued/results.json");
        assertThat(jar.start("--resume rescued").exits(0).err()).contains("already complete");
        assertThat(jar.text("rescued/results.json")).isEqualTo(results);
    }

    private void assertComplete(String folder) throws IOException {
        JsonNode environment = jar.json(folder + "/environment.json");
        assertThat(environment.path("status").asText()).isEqualTo("complete");
        assertThat(environment.path("failed")).isEmpty();
        assertThat(Jar.names(environment.path("rows"))).isEqualTo(ALL);
        assertThat(Jar.names(jar.json(folder + "/results.json"))).isEqualTo(ALL);
    }
}
