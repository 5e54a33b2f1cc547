package dev.verbsbench.bench.tools.mirror;

import dev.verbsbench.bench.command.Format;
import dev.verbsbench.bench.peer.mirror.Interval;
import dev.verbsbench.results.internal.table.Numbers;
import dev.verbsbench.results.internal.table.Table;
import dev.verbsbench.results.internal.table.Text;
import java.io.PrintWriter;
import java.util.List;

/** Prints each of a mirror's intervals when it has ended. */
final class MirrorOutput {
    private static final String COLUMNS = "%10s %9s %9s %9s %9s %9s %8s %8s %7s %5s %8s%n";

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
        Table<Line> data = data(new Line(device, ++printed, figures));
        switch (format) {
            case TABLE -> table(figures);
            case CSV ->
                out.print(printed == 1 ? data.csv() : data.csv().split("\n", 2)[1]);
            case JSON ->
                out.println(Text.json(data.objects().iterator().next()).replaceAll("\\R *", ""));
        }
        // System.out keeps a closed pipe to itself, even from a writer around it.
        return !out.checkError() && !System.out.checkError();
    }

    /** The widths are fixed, since later lines are not known yet. */
    private void table(Interval figures) {
        if (printed == 1) {
            out.printf(
                    COLUMNS,
                    "bytes",
                    "syncs",
                    "mean us",
                    "p50 us",
                    "p99 us",
                    "max us",
                    "Gbit/s",
                    "MiB/s",
                    "checked",
                    "torn",
                    "reallocs");
        }
        out.printf(
                COLUMNS,
                Numbers.fixed(figures.bytesPerSync(), 0),
                figures.syncs(),
                Numbers.significant(figures.meanMicros(), 3),
                Numbers.significant(figures.micros(50), 3),
                Numbers.significant(figures.micros(99), 3),
                Numbers.significant(figures.maxMicros(), 3),
                Numbers.significant(gigabits(figures), 3),
                Numbers.significant(mebibytes(figures), 3),
                figures.checked(),
                Numbers.fixed(figures.torn(), 0),
                figures.reallocations());
    }

    private static double gigabits(Interval figures) {
        return figures.bytesPerSecond() * Byte.SIZE / 1e9;
    }

    private static double mebibytes(Interval figures) {
        return figures.bytesPerSecond() / (1 << 20);
    }
}
