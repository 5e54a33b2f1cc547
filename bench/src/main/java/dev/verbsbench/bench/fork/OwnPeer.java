package dev.verbsbench.bench.fork;

import dev.verbsbench.bench.host.Cpus;
import dev.verbsbench.bench.peer.Peer;
import dev.verbsbench.bindings.VerbsException;
import dev.verbsbench.fixtures.Deadline;
import dev.verbsbench.fixtures.DeviceChoice;
import dev.verbsbench.fixtures.FixtureException;
import dev.verbsbench.fixtures.Listener;
import dev.verbsbench.fixtures.Owner;
import dev.verbsbench.fixtures.PeerAddress;
import dev.verbsbench.fixtures.Token;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * A server in a second JVM, on loopback, for a run or a fork that was given no peer. It ends when its standard input does,
 * so it cannot outlive the JVM that started it.
 */
public final class OwnPeer implements AutoCloseable {
    private static final String ANY = "-";
    private static final String READY = "listening on ";

    private final Process process;
    private final Peer peer;

    private OwnPeer(Process process, Peer peer) {
        this.process = process;
        this.peer = peer;
    }

    public static OwnPeer start(DeviceChoice device, List<Integer> cpus, String run) {
        Token token = Token.random();
        // The data path is C, so the optimising compiler and collector threads would only compete with the benchmark.
        List<String> command = List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--enable-native-access=ALL-UNNAMED",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Djava.io.tmpdir=" + System.getProperty("java.io.tmpdir"),
                "-cp",
                System.getProperty("java.class.path"),
                OwnPeer.class.getName(),
                String.valueOf(device.name()),
                String.valueOf(device.port()),
                Objects.toString(device.gidIndex(), ANY),
                cpus.isEmpty() ? ANY : Cpus.format(cpus));
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().put(Token.VARIABLE, token.reveal());
        // These are meant for the benchmarks, and a collector chosen there would clash with ours.
        builder.environment().keySet().removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
        return Owner.building(owner -> {
            try {
                Process process = builder.start();
                owner.own(process::destroyForcibly);
                CompletableFuture<Integer> port = new CompletableFuture<>();
                Thread.ofPlatform().daemon().name("verbsbench-own-peer").start(() -> listen(process, port));
                int number = port.get(Deadline.limit().toNanos(), TimeUnit.NANOSECONDS);
                return new OwnPeer(
                        process,
                        new Peer(
                                new PeerAddress(InetAddress.getLoopbackAddress().getHostAddress(), number),
                                token,
                                run));
            } catch (TimeoutException e) {
                throw new FixtureException("the run's own peer did not start " + Deadline.passed(), e);
            } catch (IOException | ExecutionException e) {
                throw new FixtureException(
                        "the run's own peer did not start: "
                                + Objects.requireNonNullElse(e.getCause(), e).getMessage(),
                        e);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new FixtureException("interrupted while starting the peer", e);
            }
        });
    }

    private static void listen(Process process, CompletableFuture<Integer> port) {
        String last = "it ended without output";
        try (BufferedReader lines = process.inputReader()) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                if (line.startsWith(READY)) {
                    port.complete(Integer.valueOf(line.substring(READY.length())));
                }
                last = line;
            }
            port.completeExceptionally(new IOException(last));
        } catch (IOException e) {
            port.completeExceptionally(e);
        }
    }

    public Peer peer() {
        return peer;
    }

    public ProcessHandle handle() {
        return process.toHandle();
    }

    /** The peer holds nothing that outlives it, and may be frozen, so it is killed. */
    @Override
    public void close() {
        process.destroyForcibly()
                .onExit()
                .completeOnTimeout(process, Deadline.limit().toNanos(), TimeUnit.NANOSECONDS)
                .join();
    }

    /** Takes the device, its port, the GID index and the CPUs. */
    public static void main(String[] args) throws IOException {
        DeviceChoice device = new DeviceChoice(
                args[0], Integer.valueOf(args[1]), args[2].equals(ANY) ? null : Integer.valueOf(args[2]));
        List<Integer> cpus = args[3].equals(ANY) ? List.of() : Cpus.parse(args[3]);
        InetSocketAddress loopback = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        try (Listener server = PeerServer.listen(loopback, device, Token.fromEnvironment(), cpus)) {
            System.out.println(READY + server.port());
            System.in.transferTo(OutputStream.nullOutputStream());
        } catch (FixtureException | VerbsException e) {
            System.out.println(e.getMessage());
        }
    }
}
