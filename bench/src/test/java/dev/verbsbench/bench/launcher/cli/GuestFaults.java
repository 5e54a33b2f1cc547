package dev.verbsbench.bench.launcher.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.verbsbench.bench.launcher.run.ServerServices;
import dev.verbsbench.fixtures.internal.control.Token;
import dev.verbsbench.fixtures.internal.device.DeviceChoice;
import dev.verbsbench.fixtures.internal.peer.Server;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A wrong GID and a link that goes down, on Soft-RoCE and in one JVM. scripts/lib/guest-faults starts it. */
public final class GuestFaults {
    private static final PrintStream CONSOLE = System.err;
    private static final ByteArrayOutputStream SAID = new ByteArrayOutputStream();

    private GuestFaults() {}

    /** Takes a folder for the runs. */
    public static void main(String[] args) throws Exception {
        System.setErr(new PrintStream(SAID, true, UTF_8));
        Server.Settings settings =
                ServerServices.settings(new DeviceChoice("rxe0", 1, 1), Token.fromEnvironment(), List.of(), _ -> {});
        try (Server server = new Server(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), settings)) {
            Thread.ofPlatform().daemon().start(server::serve);
            Path out = Path.of(args[0], "link-down");
            String run = "PostRecv PostSend -p binding=ffm -p batch=1 -p size=64 -opi 8 -f 0 -wi 0 -i 1 -r 1hr"
                    + " --no-pairing --cpu none --peer 127.0.0.1:" + server.port() + " --out " + out;
            expect(start(run + " --gid-index 9"), 2, "has no GID at index 9", "choose from");
            expect(start(run + " --gid-index 0"), 3, "cannot reach", "--gid-index");

            CompletableFuture<Integer> measuring = start(run);
            awaitIteration(measuring, out.resolve("jmh.log"));
            require(
                    new ProcessBuilder("ip", "link", "set", "veth0", "down")
                                    .inheritIO()
                                    .start()
                                    .waitFor()
                            == 0,
                    "ip works");
            expect(measuring, 3, "the link went down: rxe0 port 1 is DOWN", "Failures: 1.", "--resume");
            require(!Files.readString(out.resolve("results.json")).contains("score"), "no partial row is saved");
            expect(start("--resume " + out), 2, "rxe0 has no active port");
        } finally {
            System.setErr(CONSOLE);
        }
    }

    private static CompletableFuture<Integer> start(String words) {
        SAID.reset();
        return CompletableFuture.supplyAsync(
                () -> Main.execute(words.split(" ", -1)),
                task -> Thread.ofPlatform().daemon().start(task));
    }

    /** JMH announces an iteration before its set-up, so this also waits for traffic. */
    private static void awaitIteration(CompletableFuture<Integer> run, Path log)
            throws IOException, InterruptedException {
        long sent = -1;
        for (int tries = 0; sent < 0 || packets() < sent + 200; tries++) {
            require(tries < 1200 && !run.isDone(), "the run measures");
            if (sent < 0 && Files.exists(log) && Files.readString(log).contains("Iteration")) {
                sent = packets();
            }
            Thread.sleep(200);
        }
    }

    private static long packets() throws IOException {
        return Long.parseLong(Files.readString(Path.of("/sys/class/infiniband/rxe0/ports/1/hw_counters/sent_pkts"))
                .strip());
    }

    private static void expect(CompletableFuture<Integer> run, int status, String... words) {
        long start = System.nanoTime();
        int found = run.completeOnTimeout(-1, 3, TimeUnit.MINUTES).join();
        String said = SAID.toString(UTF_8);
        require(
                found == status && Stream.of(words).allMatch(said::contains),
                "exit " + status + ", not " + found + ", with " + List.of(words));
        System.out.println("exit " + found + " after " + TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start)
                + " ms:\n" + said);
    }

    private static void require(boolean holds, String what) {
        if (!holds) {
            throw new AssertionError("expected: " + what + "\n" + SAID.toString(UTF_8));
        }
    }
}
