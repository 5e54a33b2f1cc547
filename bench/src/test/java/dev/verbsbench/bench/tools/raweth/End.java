package dev.verbsbench.bench.tools.raweth;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.verbsbench.results.BadInputException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import picocli.CommandLine;

/** The command on a thread of this JVM, always on the built-in device. */
public final class End {
    public static final String CLIENT_MAC = "02:00:00:00:00:01";
    public static final String SERVER_MAC = "02:00:00:00:00:02";
    public static final String CLIENT = "--client -B " + CLIENT_MAC + " -E " + SERVER_MAC + " ";
    public static final String SERVER = "--server -B " + SERVER_MAC + " ";

    private static final long LIMIT_SECONDS = 120;

    private final StringWriter printed = new StringWriter();
    private final CompletableFuture<Integer> status;

    private End(String words) {
        PrintWriter writer = new PrintWriter(printed, true);
        CommandLine line = RawEthCommand.create()
                .setOut(writer)
                .setErr(writer)
                .setExecutionExceptionHandler((e, _, _) -> {
                    writer.println(e);
                    return e instanceof BadInputException ? 2 : -1;
                });
        status = CompletableFuture.supplyAsync(
                        () -> line.execute(("-d builtin " + words).split(" +")),
                        task -> Thread.ofPlatform().daemon().start(task))
                .orTimeout(LIMIT_SECONDS, TimeUnit.SECONDS);
    }

    /** Returns once the end has its queues and rules, or has been refused. */
    public static End start(String words) {
        End end = new End(words);
        while (!end.status.isDone() && !end.printed.toString().contains(" on builtin port ")) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(2));
        }
        return end;
    }

    /** Runs a client to its end. */
    public static String send(String words) {
        return start(CLIENT + words).exits(0);
    }

    /** All that it printed. */
    public String exits(int expected) {
        assertThat(status.join()).as(printed::toString).isEqualTo(expected);
        return printed.toString();
    }

    /** Puts the devices that this JVM opens from now on on a wire of their own, and returns its name for other processes. */
    @SuppressWarnings("restricted")
    public static String newWire() {
        String name = UUID.randomUUID().toString();
        Linker linker = Linker.nativeLinker();
        try (Arena arena = Arena.ofConfined()) {
            int result = (int) linker.downcallHandle(
                            linker.defaultLookup().find("setenv").orElseThrow(),
                            FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS, JAVA_INT))
                    .invokeExact(arena.allocateFrom("VERBSBENCH_WIRE"), arena.allocateFrom(name), 1);
            assertThat(result).isZero();
            return name;
        } catch (Throwable t) {
            throw new AssertionError(t);
        }
    }
}
