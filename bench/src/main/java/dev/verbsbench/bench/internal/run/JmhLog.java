package dev.verbsbench.bench.internal.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** JMH's own output, which goes to a file, and also to standard error when {@code -v} asks for it. */
final class JmhLog extends PrintStream {
    private final @Nullable PrintStream echo;

    JmhLog(Path file, boolean append, @Nullable PrintStream echo) throws IOException {
        super(new FileOutputStream(file.toFile(), append), true, UTF_8);
        this.echo = echo;
    }

    @Override
    public void println(@Nullable String line) {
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
        super.write(bytes, offset, length);
        if (echo != null) {
            echo.write(bytes, offset, length);
        }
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
