package dev.verbsbench.bench.tools.mirror;

import dev.verbsbench.bench.command.Format;
import dev.verbsbench.bench.peer.mirror.Interval;
import dev.verbsbench.results.internal.table.NumberText;
import dev.verbsbench.results.internal.table.Table;
import dev.verbsbench.results.internal.table.Text;
import java.io.PrintWriter;
import java.util.List;

/** Prints each of a mirror's intervals when it has ended. */
final class MirrorOutput {
    private final PrintWriter out;
    private final Format format;
    private final String sync;
    private long printed;

    private record Line(String device, long number, Interval figures) {}

    MirrorOutput(PrintWriter out, Format format, String sync) {
        this.out = out;
        this.format = format;
        this.sync = sync;
    }

    private Table<Line> data(Line interval) {
        return new Table<>(List.of(interval))
                .text("device", Line::device)
                .text("sync", _ -> sync)
                .number("interval", Line::number)
                .number("size", line -> line.figures().bytesPerSync())
                .number("syncs", line -> line.figures().syncs())
                .number("seconds", line -> line.figures().seconds())
                .number("mean_us", line -> line.figures().meanMicros())
                .number("p50_us", line -> line.figures().micros(50))
                .number("p99_us", line -> line.figures().micros(99))
                .number("max_us", line -> line.figures().maxMicros())
                .number("gbit_per_s", line -> gigabits(line.figures()))
                .number("mib_per_s", line -> mebibytes(line.figures()))
                .number("checked", line -> line.figures().checked())
                .number("torn", line -> line.figures().torn())
                .number("reallocations", line -> line.figures().reallocations());
    }

    /** Returns false once nobody reads. */
    boolean print(String device, Interval figures) {
        Line line = new Line(device, ++printed, figures);
        out.print(
                switch (format) {
                    case TABLE -> titlesOnce(forTerminal(figures).plain());
                    case CSV -> titlesOnce(data(line).csv());
                    case JSON ->
                        Text.json(data(line).objects().iterator().next()).replaceAll("\\R *", "") + "\n";
                });
        // System.out keeps a closed pipe to itself, even from a writer around it.
        return !out.checkError() && !System.out.checkError();
    }

    private String titlesOnce(String table) {
        return printed == 1 ? table : table.split("\n", 2)[1];
    }

    /** Cells are padded to fixed widths, since later lines are not known yet. */
    private static Table<Interval> forTerminal(Interval figures) {
        return new Table<>(List.of(figures))
                .right("bytes", it -> pad(10, NumberText.fixed(it.bytesPerSync(), 0)))
                .right("syncs", it -> pad(8, it.syncs()))
                .right("mean us", it -> rounded(it.meanMicros()))
                .right("p50 us", it -> rounded(it.micros(50)))
                .right("p99 us", it -> rounded(it.micros(99)))
                .right("max us", it -> rounded(it.maxMicros()))
                .right("Gbit/s", it -> rounded(gigabits(it)))
                .right("MiB/s", it -> rounded(mebibytes(it)))
                .right("checked", it -> pad(7, it.checked()))
                .right("torn", it -> pad(4, NumberText.fixed(it.torn(), 0)))
                .right("reallocs", it -> pad(8, it.reallocations()));
    }

    private static String rounded(double value) {
        return pad(7, NumberText.significant(value, 3));
    }

    private static String pad(int width, Object value) {
        return ("%" + width + "s").formatted(value);
    }

    private static double gigabits(Interval figures) {
        return figures.bytesPerSecond() * Byte.SIZE / 1e9;
    }

    private static double mebibytes(Interval figures) {
        return figures.bytesPerSecond() / (1 << 20);
    }
}
