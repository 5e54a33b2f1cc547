package dev.verbsbench.results.internal.figures;

import com.fasterxml.jackson.databind.SequenceWriter;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.verbsbench.results.TestRuns;
import dev.verbsbench.results.internal.cli.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.FileUtils;

/** Times {@code compare} as a user meets it: in a new JVM, from its start to its exit, with a heap of 512 MB. */
final class CommandTiming {
    private static final int REPEATS = 5;

    private CommandTiming() {}

    static void print() throws IOException, InterruptedException {
        Path dir = Files.createTempDirectory("results-timing");
        try {
            System.out.println(
                    "| rows in each file | size of each | seconds, median (range) |\n| ---: | ---: | ---: |");
            for (int rows : List.of(2000, 20_000)) {
                Path base = write(dir.resolve("base.json"), rows, 1);
                Path next = write(dir.resolve("new.json"), rows, 2);
                double[] seconds = new double[REPEATS];
                for (int i = 0; i < REPEATS; i++) {
                    seconds[i] = compare(base, next, dir.resolve("out.csv"), rows);
                }
                Arrays.sort(seconds);
                System.out.printf(
                        Locale.ROOT,
                        "| %,d | %.0f MB | %.1f (%.1f to %.1f) |%n",
                        rows,
                        Files.size(base) / 1e6,
                        seconds[REPEATS / 2],
                        seconds[0],
                        seconds[REPEATS - 1]);
            }
        } finally {
            FileUtils.deleteDirectory(dir.toFile());
        }
    }

    private static double compare(Path base, Path next, Path out, int rows) throws IOException, InterruptedException {
        Files.deleteIfExists(out);
        long start = System.nanoTime();
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx512m",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Cli.class.getName(),
                        "compare",
                        base.toString(),
                        next.toString(),
                        "--format",
                        "csv",
                        "-o",
                        out.toString())
                .inheritIO()
                .start();
        if (!process.waitFor(5, TimeUnit.MINUTES)) {
            process.destroyForcibly();
            throw new IllegalStateException("compare did not end within five minutes");
        }
        double seconds = (System.nanoTime() - start) / 1e9;
        if (Files.readAllLines(out).size() != rows + 1) {
            throw new IllegalStateException("compare did not write " + rows + " rows");
        }
        return seconds;
    }

    /** Repeats a row that JMH wrote over a grid of parameters, with five forks of ten iterations. */
    private static Path write(Path file, int rows, long seed) throws IOException {
        ObjectNode row = (ObjectNode)
                TestRuns.JSON.readTree(TestRuns.jmh("jmh-1.37.json")).get(1);
        row.put("forks", 5).put("measurementIterations", 10).putObject("secondaryMetrics");
        Random random = new Random(seed);
        try (SequenceWriter out = TestRuns.JSON.writerWithDefaultPrettyPrinter().writeValuesAsArray(file.toFile())) {
            for (int i = 0; i < rows; i++) {
                row.putObject("params").put("size", String.valueOf(i / 100)).put("batch", String.valueOf(i % 100));
                ArrayNode forks = row.withObjectProperty("primaryMetric").putArray("rawData");
                for (int fork = 0; fork < 5; fork++) {
                    ArrayNode iterations = forks.addArray();
                    double level = 100 * Noise.LOG_NORMAL.draw(random);
                    random.doubles(10, 0.99 * level, 1.01 * level).forEach(iterations::add);
                }
                out.write(row);
            }
        }
        return file;
    }
}
