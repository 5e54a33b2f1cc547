package dev.verbsbench.bench.launcher.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A command of the jar, run by a thread of this JVM. Several can run at once, and each keeps what its threads print. */
public final class InProcess implements Execution {
    private static final InheritableThreadLocal<InProcess> CURRENT = new InheritableThreadLocal<>();

    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();
    private final CompletableFuture<Integer> status = new CompletableFuture<>();
    private final Thread thread;

    /** Stands in for System.out or System.err. Threads of no command still reach the original. */
    private static final class ByCommand extends PrintStream {
        ByCommand(PrintStream original, boolean isErr) {
            super(
                    new OutputStream() {
                        @Override
                        public void write(int one) {
                            write(new byte[] {(byte) one}, 0, 1);
                        }

                        @Override
                        public void write(byte[] bytes, int offset, int length) {
                            InProcess command = CURRENT.get();
                            if (command == null) {
                                original.write(bytes, offset, length);
                            } else {
                                (isErr ? command.err : command.out).write(bytes, offset, length);
                            }
                        }
                    },
                    true,
                    UTF_8);
        }
    }

    private InProcess(String[] arguments) {
        if (!(System.out instanceof ByCommand)) {
            System.setOut(new ByCommand(System.out, false));
        }
        if (!(System.err instanceof ByCommand)) {
            System.setErr(new ByCommand(System.err, true));
        }
        thread = Thread.ofPlatform().daemon().start(() -> {
            CURRENT.set(this);
            status.complete(Main.execute(arguments));
        });
    }

    /** Takes words with spaces between them, and then arguments that may hold spaces. */
    public static InProcess start(String words, Object... whole) {
        return new InProcess(
                Stream.concat(Stream.of(words.split(" +")), Stream.of(whole).map(String::valueOf))
                        .toArray(String[]::new));
    }

    public InProcess exits(int expected) {
        requireStatus(expected);
        return this;
    }

    public void interrupt() {
        thread.interrupt();
    }

    @Override
    public String out() {
        return out.toString(UTF_8);
    }

    @Override
    public String err() {
        return err.toString(UTF_8);
    }

    @Override
    public boolean isAlive() {
        return !status.isDone();
    }

    /** It is -1 for a command that does not end. */
    @Override
    public int status() {
        return status.completeOnTimeout(-1, LIMIT.toSeconds(), TimeUnit.SECONDS).join();
    }
}
