package dev.verbsbench.bench.tools.pingpong;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** A run of the installed ibv_rc_pingpong. */
public final class Stock implements AutoCloseable {
    private static final long LIMIT_SECONDS = 120;

    private final Process process;
    private final Path output;
    private final int port;

    private Stock(Path folder, Map<String, String> environment, int port, String words) throws IOException {
        this.port = port;
        output = Files.createTempFile(folder, "stock", ".txt");
        ProcessBuilder builder = new ProcessBuilder(List.of(("ibv_rc_pingpong -p " + port + " " + words).split(" +")))
                .redirectErrorStream(true)
                .redirectOutput(output.toFile());
        builder.environment().putAll(environment);
        process = builder.start();
    }

    /** Starts a client of a server on loopback. */
    public static Stock client(Path folder, Map<String, String> environment, int port, String flags)
            throws IOException {
        return new Stock(folder, environment, port, flags + " 127.0.0.1");
    }

    /** Starts a server, and returns once it listens. */
    public static Stock server(Path folder, Map<String, String> environment, String flags) throws IOException {
        Stock server = new Stock(folder, environment, freePort(), flags);
        // It takes one connection only, so trying the port would use it up.
        String listening = ":%04X 00000000:0000 0A".formatted(server.port);
        long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(LIMIT_SECONDS);
        while (!Files.readString(Path.of("/proc/net/tcp")).contains(listening)) {
            if (!server.process.isAlive() || System.nanoTime() > end) {
                server.close();
                throw new AssertionError(
                        "ibv_rc_pingpong " + flags + " does not listen: " + Files.readString(server.output));
            }
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
        }
        return server;
    }

    public static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    public int port() {
        return port;
    }

    /** Stops it where it is, with its queue pair intact. */
    public void freeze() throws IOException, InterruptedException {
        if (new ProcessBuilder("sh", "-c", "kill -STOP " + process.pid())
                        .start()
                        .waitFor()
                != 0) {
            throw new AssertionError("ibv_rc_pingpong had ended: " + Files.readString(output));
        }
    }

    /** What it printed, once it has ended well. */
    public String finish() throws IOException, InterruptedException {
        boolean succeeded = process.waitFor(LIMIT_SECONDS, TimeUnit.SECONDS) && process.exitValue() == 0;
        String text = Files.readString(output);
        if (!succeeded || text.contains("invalid data")) {
            throw new AssertionError("ibv_rc_pingpong failed: " + text);
        }
        return text;
    }

    /** Throws unless each end printed, to the letter, the address that the other did. */
    public static void requireSameAddresses(String ours, String stock) {
        if (!address(ours, "local").equals(address(stock, "remote"))
                || !address(ours, "remote").equals(address(stock, "local"))) {
            throw new AssertionError("the addresses differ:\n" + ours + stock);
        }
    }

    private static String address(String output, String whose) {
        String label = "%-18s".formatted("  " + whose + " address:");
        return output.lines()
                .filter(line -> line.startsWith(label))
                .findFirst()
                .orElseThrow(() -> new AssertionError("no " + whose + " address in: " + output))
                .substring(label.length());
    }

    @Override
    public void close() {
        process.destroyForcibly()
                .onExit()
                .orTimeout(LIMIT_SECONDS, TimeUnit.SECONDS)
                .join();
    }
}
