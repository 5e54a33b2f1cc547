package dev.verbsbench.bench.jar;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PeerIT extends WithJar {
    /** Only the second row needs a peer. Its fork lasts long enough to be caught. */
    private static final String THREE_ROWS =
            "NativeCall PollCq.empty PostPoll -p binding=c -p batch=1 -f 1 -wi 0 -i 1 -r 1s --no-pairing --device builtin --out run";

    @Test
    void thePrintedCommandReachesTheServerAndItsTokenReachesNoFile() throws IOException {
        Jar.Launch server = jar.start("server --bind 127.0.0.1 --port 0 --device builtin");
        server.await(() -> server.out().endsWith("\n"));
        Matcher command = Pattern.compile("VERBSBENCH_TOKEN=(\\w+) java -jar benchmarks.jar (.*)\n")
                .matcher(server.out());
        assertThat(command.matches()).as(server::out).isTrue();
        String token = command.group(1);
        String client = "PostRecv -p binding=ffm -p batch=1 -f 1 -wi 0 -i 1 -r 5ms --out run " + command.group(2);
        assertThat(jar.start(client).exits(3).err()).contains("a token is needed");

        jar.environment.put("VERBSBENCH_TOKEN", token);
        Jar.Launch run = jar.start(client).exits(0);
        assertThat(Jar.names(jar.json("run/results.json"))).containsExactly("PostRecv.post ffm");
        assertThat(jar.json("run/environment.json").at("/peer/binding").asText())
                .isEqualTo("c");
        assertThat(run.out() + run.err()).doesNotContain(token);
        try (Stream<Path> files =
                Stream.concat(Files.walk(jar.folder.resolve("run")), Files.walk(jar.folder.resolve("tmp")))) {
            assertThat(files.filter(Files::isRegularFile))
                    .hasSizeGreaterThan(4)
                    .noneMatch(file -> Jar.read(file).contains(token));
        }
        assertThat(server.err()).doesNotContainPattern(Jar.JVM_NOISE);
    }

    @Test
    void aPeerThatNeverAnswersIsGivenUpOn() throws IOException {
        jar.environment.put("VERBSBENCH_TIMEOUT", "3");
        try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.ofLiteral("127.0.0.1"))) {
            assertThat(jar.start("PostRecv --device builtin --peer 127.0.0.1:" + silent.getLocalPort())
                            .exits(3)
                            .err())
                    .contains("no sign of life within 3 s", "VERBSBENCH_TIMEOUT");
        }
    }

    private Jar.Launch caughtInTheSecondRow() throws IOException {
        Jar.Launch run = jar.start(THREE_ROWS);
        run.await(() ->
                run.err().contains("] PollCq.empty") && run.child("ForkedMain").isPresent());
        return run;
    }

    @Test
    void aKilledPeerFailsItsRowsInWordsAndTheOthersGoOn() throws IOException {
        Jar.Launch run = caughtInTheSecondRow();
        run.child("OwnPeer").orElseThrow().destroyForcibly();
        assertThat(run.exits(3).err()).contains("FAILED PollCq.empty");
        JsonNode environment = jar.json("run/environment.json");
        assertThat(environment.path("status").asText()).isEqualTo("failed");
        assertThat(Jar.names(environment.path("failed"))).containsExactly("PollCq.empty c");
        assertThat(environment.at("/failed/0/reason").asText()).contains("the peer at");
        assertThat(Jar.names(jar.json("run/results.json")))
                .containsExactly("NativeCall.empty c", "PostPoll.postAndPoll c");
    }

    @Test
    void anInterruptSavesWhatHadFinishedAndLeavesNoProcess() throws IOException {
        Jar.Launch run = caughtInTheSecondRow();
        List<ProcessHandle> children = run.process().descendants().toList();
        assertThat(children).hasSize(2);
        run.process().destroy();
        assertThat(run.exits(128 + 15).err()).contains("Interrupted");
        assertThat(children).allSatisfy(child -> assertThat(hasEnded(child)).isTrue());
        assertThat(jar.json("run/environment.json").path("status").asText()).isEqualTo("interrupted");
        assertThat(Jar.names(jar.json("run/results.json"))).containsExactly("NativeCall.empty c");
        assertThat(jar.text("run/summary.csv")).contains("NativeCall.empty");
        assertThat(jar.folder.resolve("tmp")).isDirectoryNotContaining("glob:**/verbsbench-run*");
    }

    /** In a container an orphan may stay a zombie, which has no command any more. */
    private static boolean hasEnded(ProcessHandle process) {
        return !process.isAlive() || process.info().command().isEmpty();
    }
}
