package dev.verbsbench.results.internal.read;

import static dev.verbsbench.results.TrafficRuns.BANDWIDTH_HEADER;
import static dev.verbsbench.results.TrafficRuns.LATENCY_HEADER;
import static dev.verbsbench.results.TrafficRuns.RULE;
import static dev.verbsbench.results.TrafficRuns.title;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Every line that looks like a result is read, or reported with its line number. */
class NoSilentLossTest {
    private static final String TABLE = "Benchmark  Mode  Cnt  Score   Error  Units\n";

    /** Each {@code @} becomes a score that no other line has, from 7000.00 up. */
    private static final List<String> RUNS = List.of(
            TABLE + "Ring.a  avgt  5  @0 \u00b1 0.100  ns/op\nRing.b  ss  @0  ms/op\n",
            "Benchmark  (size)  Mode  Cnt  Score  Error  Units\nRing.c  16  thrpt  5  @0 \u00b1 0.100  ops/s\n",
            """
            # JMH version: 1.37
            # Benchmark mode: Average time, time/op
            # Benchmark: demo.Ring.d
            # Fork: 1 of 1
            Iteration   1: 1.000 ns/op
            # Run complete. Total time: 00:00:09

            """ + TABLE + "Ring.d  avgt  @0  ns/op\n",
            "\n| Benchmark | Mode | Score | Units |\n|---|---|---|---|\n| Ring.e | avgt | @ | ns/op |\n\n",
            title("Send Latency Test") + LATENCY_HEADER + " 2 1000 1.00 9999.00 2.00 @ 0.00 3.00 4.00\n" + RULE,
            title("RDMA_Read BW Test") + BANDWIDTH_HEADER + " 1 1000 0.00 0.01 0.00700~\n 2 1000 0.00 0.01 0.00700~\n"
                    + RULE,
            "8192000 bytes in 7.00 seconds = 9.36 Mbit/sec\n1000 iters in 7.00 seconds = @ usec/iter\n",
            title("Send Latency Test") + " #bytes #iterations t_avg[usec] tps average\n 2 1000 @ 1.00\n" + RULE);

    private static final List<IntFunction<String>> PREFIXES = List.of(
            _ -> "",
            _ -> "[INFO] ",
            _ -> "[1,0]<stdout>:",
            _ -> "node-7.example: ",
            _ -> "client_1  | ",
            _ -> "    [java] ",
            line -> "%d ".formatted(1_700_000_000 + line),
            line -> line < 5 ? "[+5%ds] ".formatted(line) : "[+1m %ds] ".formatted(line),
            line -> "[%4d.5] ".formatted(line * 9),
            line -> "%s 00:00:%02d host job[42]: ".formatted(line < 20 ? "Dec 31" : "Jan  1", line % 60),
            line -> "bench\tRun Benchmark\t2026-01-02T03:04:05.%07dZ ".formatted(line));

    private static final List<String> NOISE =
            List.of("", "$ make bench", "took sample 5 times", "Killed", RULE.strip(), "3 warnings", "{");

    /** A line of a log, and its score if it has one. */
    private record LogLine(String text, int score) {}

    private static List<LogLine> log(Random random) {
        List<LogLine> log = new ArrayList<>();
        int score = 7000;
        for (int runs = 1 + random.nextInt(4); runs > 0; runs--) {
            for (String line : RUNS.get(random.nextInt(RUNS.size())).lines().toList()) {
                boolean result = line.contains("@") || line.contains("~");
                String text = line.replace("@", score + ".00").replace("700~", Integer.toString(score));
                log.add(new LogLine(text, result ? score++ : 0));
            }
        }
        return log;
    }

    private static String text(List<LogLine> log, Random random) {
        IntFunction<String> prefix = PREFIXES.get(random.nextInt(PREFIXES.size()));
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < log.size(); i++) {
            text.append(prefix.apply(i)).append(log.get(i).text()).append('\n');
        }
        return text.toString();
    }

    private static List<Integer> scores(ResultFile file) {
        return file.rows().stream()
                .map(row -> (int) Math.round(row.primary().score()))
                .toList();
    }

    @Property(tries = 300, seed = "1")
    void wholeRunsOfAnyToolsAreReadBehindAnyPrefix(@ForAll long seed) {
        Random random = new Random(seed);
        List<LogLine> log = log(random);
        String text = text(log, random);
        ResultFile file = ReadersTest.read(text);
        assertThat(file.failures()).as(text).isEmpty();
        assertThat(scores(file))
                .as(text)
                .containsExactlyInAnyOrderElementsOf(log.stream()
                        .map(LogLine::score)
                        .filter(score -> score > 0)
                        .toList());
    }

    @Property(tries = 1500, seed = "2")
    void whenLinesAreLostMovedOrAddedEveryResultIsReadOrReported(@ForAll long seed) {
        Random random = new Random(seed);
        List<LogLine> log = log(random);
        for (int edits = 1 + random.nextInt(6); edits > 0 && log.size() > 1; edits--) {
            int at = random.nextInt(log.size() - 1);
            switch (random.nextInt(3)) {
                case 0 -> log.remove(at);
                case 1 -> log.add(at, log.remove(random.nextInt(log.size())));
                default -> log.add(at, new LogLine(NOISE.get(random.nextInt(NOISE.size())), 0));
            }
        }
        // One sound row, so that the file is not refused as a whole.
        log.addAll(0, List.of(new LogLine(TABLE.strip(), 0), new LogLine("Ring.z  avgt  6999.000  ns/op", 6999)));
        String text = text(log, random);
        ResultFile file = ReadersTest.read(text);
        for (int i = 0; i < log.size(); i++) {
            String line = "line " + (i + 1) + ":";
            if (log.get(i).score() > 0 && !scores(file).contains(log.get(i).score())) {
                assertThat(file.failures()).as(text).anyMatch(failure -> failure.startsWith(line));
            }
        }
        assertThat(scores(file))
                .as(text)
                .isSubsetOf(log.stream().map(LogLine::score).toList());
    }
}
