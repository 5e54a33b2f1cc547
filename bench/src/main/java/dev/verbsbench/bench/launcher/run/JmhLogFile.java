package dev.verbsbench.bench.launcher.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.verbsbench.bench.launcher.plan.CrashMessage;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** JMH's own output, which goes to a file, and also to standard error when {@code -v} asks for it. */
final class JmhLogFile extends PrintStream {
    /** The last line of a JVM with {@code -XX:+ExitOnOutOfMemoryError}, which JMH repeats when a fork has failed. */
    private static final String TERMINATING = "Terminating due to ";

    private final @Nullable PrintStream echo;
    private final boolean silent;
    private final CrashMessage crash = new CrashMessage();
    private volatile @Nullable String fatalError;

    /** A silent log stays empty. JMH must still write to it, or a fork's fatal error would be lost. */
    JmhLogFile(Path file, boolean append, boolean silent, @Nullable PrintStream echo) throws IOException {
        super(new FileOutputStream(file.toFile(), append), true, UTF_8);
        this.silent = silent;
        this.echo = echo;
    }

    @Override
    public void println(@Nullable String line) {
        if (line != null && line.contains(TERMINATING)) {
            fatalError = line.substring(line.indexOf(TERMINATING) + TERMINATING.length());
        }
        if (line != null) {
            crash.read(line);
        }
        // Untrue here, where the launcher holds that lock.
        if (line == null || !line.contains("JMH lock is ignored")) {
            super.println(line);
        }
    }

    @Override
    public void write(int b) {
        write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        if (!silent) {
            super.write(bytes, offset, length);
        }
        if (echo != null) {
            echo.write(bytes, offset, length);
        }
    }

    /** The error that has ended a fork's JVM since the last call, if one has. */
    Optional<String> takeFatalError() {
        Optional<String> error = Optional.ofNullable(fatalError);
        fatalError = null;
        return error;
    }

    /** How a fork's JVM has crashed since the last call, if one has. */
    Optional<String> takeCrash() {
        return crash.take().map(how -> "the fork " + how + "; JMH's log has more");
    }

    /** JMH closes its stream after each fork; {@link #end} is the real close. */
    @Override
    public void close() {
        flush();
    }

    void end() {
        super.close();
    }
}
