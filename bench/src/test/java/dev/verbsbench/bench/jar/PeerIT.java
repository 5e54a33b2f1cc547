package dev.verbsbench.bench.jar;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PeerIT extends WithJar {
    /** Exit 3 within 15 s of a fault that has just happened. */
    private static final class Promise {
        private final Jar.Launch run;
        private final CompletableFuture<Duration> taken;

        Promise(Jar.Launch run) {
            long fault = System.nanoTime();
            this.run = run;
            taken = run.process().onExit().thenApply(_ -> Duration.ofNanos(System.nanoTime() - fault));
        }

        /** Returns what the run said. */
        String kept() {
            String err = run.exits(3).err();
            assertThat(taken.join()).as(err).isLessThan(Duration.ofSeconds(15));
            return err;
        }
    }

    @Test
    void thePrintedCommandReachesTheServerAndItsTokenReachesNoFile() throws IOException {
        Faults.apartFromOtherRuns(jar);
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
        assertThat(run.out() + run.err()).doesNotContain(token, "contended");
        try (Stream<Path> files =
                Stream.concat(Files.walk(jar.folder.resolve("run")), Files.walk(jar.folder.resolve("tmp")))) {
            assertThat(files.filter(Files::isRegularFile))
                    .hasSizeGreaterThan(4)
                    .noneMatch(file -> Jar.read(file).contains(token));
        }
        assertThat(server.err()).doesNotContainPattern(Jar.Launch.JVM_NOISE);
    }

    /** Three runs and a doctor wait side by side. */
    @Test
    void aFrozenPeerCostsOneDeadlineWhereverItFreezes() throws IOException {
        Jar.Launch measured = Faults.server(jar);
        Jar.Launch probed = Faults.server(jar);
        jar.environment.remove("VERBSBENCH_TIMEOUT");
        Jar.Launch run = Faults.measuring(jar, "PostRecv PostSend --peer " + Faults.address(measured), "run");
        Faults.signal("STOP", measured.process().pid());
        Promise inMeasurement = new Promise(run);

        try (ServerSocket silent = new ServerSocket(0, 2, InetAddress.ofLiteral("127.0.0.1"));
                Tripwire wire = new Tripwire(Faults.address(probed), "stack")) {
            Faults.withNewTemporaryFolder(jar);
            Jar.Launch probing =
                    jar.start("RsocketLatency SendLatency -p binding=ffm -p size=64 -p stack=tcp --out probing --peer "
                            + wire.address() + Jar.BRIEFLY);
            probing.await(wire::isTripped);
            Promise inProbe = new Promise(probing);

            Faults.withNewTemporaryFolder(jar);
            silent.setSoTimeout(240_000);
            String atSilent = " --device builtin --peer 127.0.0.1:" + silent.getLocalPort();
            Jar.Launch greeting = jar.start("PostRecv" + atSilent);
            try (Socket _ = silent.accept()) {
                Promise inHandshake = new Promise(greeting);
                Jar.Launch doctor = jar.start("doctor --suite quick" + atSilent);
                for (Promise promise : List.of(inMeasurement, inProbe, inHandshake)) {
                    assertThat(promise.kept()).contains("within 10 s", "VERBSBENCH_TIMEOUT", "frozen");
                }
                assertThat(doctor.exits(3).out()).containsPattern("is frozen.*\n +fix: .*restart");
            }
            assertThat(probing.err()).doesNotContain("Skipped");
        }
        assertThat(run.err()).contains("--resume run");
        JsonNode environment = jar.json("run/environment.json");
        assertThat(environment.path("status").asText()).isEqualTo("failed");
        assertThat(Jar.names(environment.path("failed"))).containsExactly("PostRecv.post c");
        assertThat(jar.json("run/results.json")).isEmpty();
    }

    @Test
    void aPeerKilledInTheSecondForkLeavesNoRowOfOneFork() throws IOException {
        Jar.Launch server = Faults.server(jar);
        jar.environment.remove("VERBSBENCH_TIMEOUT");
        Jar.Launch run =
                jar.start("PostRecv -f 2 -i 1 -r 1500ms --out run --peer " + Faults.address(server) + Faults.CONNECTED);
        run.await(() -> Faults.iterations(jar, "run") == 2);
        server.process().destroyForcibly();
        assertThat(new Promise(run).kept()).contains("FAILED PostRecv.post", "killed");
        assertThat(jar.json("run/results.json")).isEmpty();
        assertThat(jar.json("run/environment.json").path("rows")).isEmpty();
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
            assertThat(run.exits(3).err()).contains("the peer at", "killed");
        }
        assertThat(jar.folder.resolve("runs")).doesNotExist();
    }

    @Test
    void aKilledPeerEndsTheRunEvenInARowThatDoesNotUseIt() throws IOException {
        Jar.Launch run = Faults.measuring(jar, "NativeCall PollCq.empty", "run");
        run.child("OwnPeer").orElseThrow().destroyForcibly();
        assertThat(run.exits(3).err()).contains("the peer at", "was killed", "did not finish: 2");
        assertThat(jar.json("run/results.json")).isEmpty();
    }

    @Test
    void aKilledClientTakesItsForkAndItsOwnPeerAlong() throws IOException {
        Jar.Launch run = Faults.measuring(jar, "NativeCall PollCq.empty", "run");
        assertThat(Faults.killAndSeeChildrenEnd(run)).isEqualTo(2);
    }
}
