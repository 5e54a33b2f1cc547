package dev.verbsbench.bench.jar;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PeerIT extends WithJar {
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

    @Test
    void aPeerThatEndsInTheHandshakeIsNamed() throws IOException {
        try (ServerSocket dying = new ServerSocket(0, 1, InetAddress.ofLiteral("127.0.0.1"))) {
            dying.setSoTimeout(240_000);
            Jar.Launch run = jar.start("PostRecv --device builtin --peer 127.0.0.1:" + dying.getLocalPort());
            try (Socket client = dying.accept()) {
                client.setSoTimeout(240_000);
                assertThat(client.getInputStream().read()).isNotNegative();
            }
            assertThat(run.exits(3).err()).contains("the peer at", "has ended or was killed");
        }
        assertThat(jar.folder.resolve("runs")).doesNotExist();
    }

    @Test
    void aKilledPeerEndsTheRunEvenInARowThatDoesNotUseIt() throws IOException {
        Jar.Launch run = Faults.measuring(jar, "NativeCall PollCq.empty", "run");
        run.child("OwnPeer").orElseThrow().destroyForcibly();
        assertThat(run.exits(3).err()).contains("the peer at", "was killed", "Rows that did not finish: 2");
        assertThat(jar.json("run/results.json")).isEmpty();
    }

    @Test
    void aKilledClientTakesItsForkAndItsOwnPeerAlong() throws IOException {
        Jar.Launch run = Faults.measuring(jar, "NativeCall PollCq.empty", "run");
        assertThat(killAndSeeChildrenEnd(run)).isEqualTo(2);
    }

    @Test
    void aServerServesTheNextAfterAKilledClientAndItsFreezingEndsThatRun() throws IOException {
        Jar.Launch server = Faults.server(jar);
        String rows = "PollCq PostRecv PostSend --peer " + Faults.address(server);
        assertThat(killAndSeeChildrenEnd(Faults.measuring(jar, rows, "killed"))).isEqualTo(1);

        jar.environment.put("VERBSBENCH_TIMEOUT", "6");
        Jar.Launch run = Faults.measuring(jar, rows, "run");
        Faults.signal("STOP", server.process().pid());
        assertThat(run.exits(3).err()).contains("no sign of life within 6 s", "frozen", "--resume run");
        JsonNode environment = jar.json("run/environment.json");
        assertThat(environment.path("status").asText()).isEqualTo("failed");
        assertThat(environment.path("failed")).as("one deadline, not one a row").hasSize(1);
        assertThat(jar.json("run/results.json")).isEmpty();
    }

    private static int killAndSeeChildrenEnd(Jar.Launch run) {
        List<ProcessHandle> children = run.process().descendants().toList();
        try {
            run.process().destroyForcibly();
            Faults.awaitEnd(children);
            return children.size();
        } finally {
            children.forEach(ProcessHandle::destroyForcibly);
        }
    }
}
