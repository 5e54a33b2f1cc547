package dev.verbsbench.bench.launcher.run;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/** Progress and time left on standard error: a bar on a terminal, and a line for each subject in a log. */
final class Progress implements AutoCloseable {
    private static final int WIDTH = 79;
    private static final Duration PAUSE = Duration.ofSeconds(10);

    private final PrintStream err;
    private final int total;
    private final long start = System.nanoTime();
    private final @Nullable ProgressBar bar;
    private int done;
    private int ran;
    private long nextLine = start;

    Progress(PrintStream err, int total, boolean barAllowed) {
        this.err = err;
        this.total = total;
        this.bar = barAllowed && isTerminal()
                ? new ProgressBarBuilder()
                        .setTaskName("Forks")
                        .setInitialMax(total)
                        .setStyle(ProgressBarStyle.ASCII)
                        .setConsumer(new DelegatingProgressBarConsumer(line -> err.print("\r" + line), WIDTH))
                        .build()
                : null;
    }

    static String format(Duration time) {
        long seconds = time.toSeconds();
        return seconds < 100
                ? seconds + " s"
                : seconds < 6000
                        ? Math.round(seconds / 60.0) + " min"
                        : String.format(Locale.ROOT, "%.1f h", seconds / 3600.0);
    }

    void begin(String subject) {
        String left = ran == 0
                ? ""
                : ", " + format(Duration.ofNanos((System.nanoTime() - start) / ran * (total - done))) + " left";
        println("[" + done + "/" + total + " forks" + left + "] " + subject);
    }

    /** For a line that is soon out of date. There is one every ten seconds at most. */
    void now(String line) {
        if (System.nanoTime() - nextLine >= 0) {
            println(line);
            nextLine = System.nanoTime() + PAUSE.toNanos();
        }
    }

    /** Counts a fork, which was run unless its row had failed before. */
    void step(boolean wasRun) {
        done++;
        ran += wasRun ? 1 : 0;
        if (bar != null) {
            bar.step();
        }
    }

    void println(String line) {
        err.println(bar == null ? line : "\r" + " ".repeat(WIDTH) + "\r" + line);
    }

    private static boolean isTerminal() {
        try {
            return Files.readSymbolicLink(Path.of("/proc/self/fd/2")).toString().matches("/dev/(pts/|tty).*");
        } catch (IOException e) {
            return false;
        }
    }

    @Override
    public void close() {
        if (bar != null) {
            bar.close();
            err.println();
        }
    }
}
