package dev.verbsbench.bench.tools.pingpong;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.verbsbench.fixtures.internal.FixtureException;
import dev.verbsbench.results.BadInputException;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine;

/** Runs the command against ibv_rc_pingpong on rxe0, for scripts/lib/guest-pingpong. One JVM does it all: each costs seconds there. */
public final class GuestPingpong {
    private static final Pattern LISTENING = Pattern.compile("Listening on port (\\d+)\\.");

    private final ByteArrayOutputStream printed = new ByteArrayOutputStream();
    private final PrintStream log = System.err;
    private final long start = System.nanoTime();
    private final Path folder;

    private GuestPingpong(Path folder) {
        this.folder = folder;
    }

    public static void main(String[] args) throws Exception {
        GuestPingpong checks = new GuestPingpong(Path.of(args[0]));
        System.setOut(new PrintStream(checks.printed, true, UTF_8));
        System.setErr(System.out);
        try {
            checks.all();
        } finally {
            System.setErr(checks.log);
        }
    }

    private void all() throws Exception {
        for (String flags : new String[] {"-c -s 10000", "-e -N -c -r 4", "-s 8 -m 512 -l 1"}) {
            asClient(flags);
            asServer(flags);
        }
        fails(BadInputException.class, "-t", "rxe0 has no completion timestamps");
        fails(BadInputException.class, "-j", "rxe0 has no device memory");
        fails(BadInputException.class, "-m 4096", "the MTU of rxe0 is 1024");
        // Without -g the stock program gives up as soon as it has read our address.
        try (Stock stock = Stock.server(folder, Map.of(), "")) {
            fails(FixtureException.class, "-p " + stock.port() + " 127.0.0.1", "give ibv_rc_pingpong -g");
        }
    }

    private void asClient(String flags) throws Exception {
        try (Stock stock = Stock.server(folder, Map.of(), "-g 1 -n 25 " + flags)) {
            command(flags + " -n 20 --warmup 5 -p " + stock.port() + " 127.0.0.1")
                    .run();
            agree("client " + flags, stock.finish());
        }
    }

    private void asServer(String flags) throws Exception {
        CompletableFuture<Void> server = CompletableFuture.runAsync(
                command(flags + " -g 1 -n 20 --warmup 5 -p 0 --bind 127.0.0.1"),
                task -> Thread.ofPlatform().daemon().start(task));
        server.orTimeout(120, TimeUnit.SECONDS);
        Matcher port = LISTENING.matcher("");
        while (!port.reset(printed.toString(UTF_8)).find()) {
            if (server.isDone()) {
                server.get();
            }
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(50));
        }
        try (Stock stock = Stock.client(folder, Map.of(), Integer.parseInt(port.group(1)), "-g 1 -n 25 " + flags)) {
            server.get();
            agree("server " + flags, stock.finish());
        }
    }

    private Runnable command(String words) {
        printed.reset();
        CommandLine line = PingpongCommand.create();
        line.parseArgs(words.split(" "));
        return line.getCommand();
    }

    private void agree(String role, String stock) {
        String ours = printed.toString(UTF_8);
        Stock.requireSameAddresses(ours, stock);
        if (!ours.contains("Device rxe0, a software device")
                || !ours.contains("\n20 iters in ")
                || !ours.contains("\n19 whole round trips")
                || !stock.contains("\n25 iters in ")) {
            throw new AssertionError(role + " printed:\n" + ours + stock);
        }
        passed(role);
    }

    private void passed(String what) {
        log.println("[" + TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - start) + " s] " + what);
    }

    private void fails(Class<? extends RuntimeException> kind, String words, String reason) {
        try {
            command(words).run();
        } catch (RuntimeException e) {
            if (!kind.isInstance(e) || !String.valueOf(e.getMessage()).contains(reason)) {
                throw new AssertionError(words + " failed for another reason", e);
            }
            passed(reason);
            return;
        }
        throw new AssertionError(words + " did not fail");
    }
}
