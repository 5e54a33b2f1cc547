package dev.verbsbench.bench.launcher.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.verbsbench.bench.launcher.plan.Jvm;
import dev.verbsbench.results.internal.io.AtomicFile;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.results.BenchmarkResult;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.results.format.ResultFormatFactory;
import org.openjdk.jmh.results.format.ResultFormatType;
import org.openjdk.jmh.runner.WorkloadParams;

/** The finished rows of each JVM, written by JMH's own writers as if JMH had run their forks in one go. */
final class ResultFiles {
    static final Path JSON = Path.of("results.json");

    private final Map<Jvm, Map<RowId, RunResult>> rows = new LinkedHashMap<>();
    private final Map<Jvm, List<StoredRow>> kept = new LinkedHashMap<>();
    private final Map<RowId, String> profilerText = new LinkedHashMap<>();

    ResultFiles(List<Jvm> jvms) {
        jvms.forEach(jvm -> rows.put(jvm, new LinkedHashMap<>()));
    }

    /** Rows from before the run was resumed. Only JSON files can hold them. */
    void keep(Jvm jvm, List<StoredRow> earlier) {
        if (!earlier.isEmpty()) {
            kept.put(jvm, earlier);
        }
    }

    void remove(Jvm jvm, RowId id) {
        Objects.requireNonNull(rows.get(jvm)).remove(id);
        profilerText.remove(id);
    }

    /** Takes the place of the row's earlier forks, if it has any. */
    void put(Jvm jvm, RowId id, List<BenchmarkResult> forks) {
        BenchmarkParams one = forks.getFirst().getParams();
        WorkloadParams params = new WorkloadParams();
        one.getParamsKeys().forEach(name -> params.put(name, one.getParam(name), 0));
        BenchmarkParams all = new BenchmarkParams(
                one.getBenchmark(),
                one.generatedBenchmark(),
                one.shouldSynchIterations(),
                one.getThreads(),
                one.getThreadGroups(),
                one.getThreadGroupLabels(),
                one.getForks() * forks.size(),
                one.getWarmupForks(),
                one.getWarmup(),
                one.getMeasurement(),
                one.getMode(),
                params,
                one.getTimeUnit(),
                one.getOpsPerInvocation(),
                one.getJvm(),
                one.getJvmArgs(),
                one.getJdkVersion(),
                one.getVmName(),
                one.getVmVersion(),
                one.getJmhVersion(),
                one.getTimeout());
        profilerText.put(id, profilerText(jvm, new RunResult(all, forks)));
        Objects.requireNonNull(rows.get(jvm)).put(id, new RunResult(all, SecondaryResults.onlyScores(forks)));
    }

    boolean isEmpty() {
        return kept.isEmpty() && rows.values().stream().allMatch(Map::isEmpty);
    }

    /** The file itself, or with several JVMs its name with this one's label before the extension. */
    Path fileOf(Jvm jvm, Path file) {
        return rows.size() == 1 ? file : withSuffix(file, jvm.label());
    }

    static Path withSuffix(Path file, String suffix) {
        String name = file.getFileName().toString();
        int dot = name.lastIndexOf('.') > 0 ? name.lastIndexOf('.') : name.length();
        return file.resolveSibling(name.substring(0, dot) + "-" + suffix + name.substring(dot));
    }

    void write(Path file, ResultFormatType format) {
        rows.forEach((jvm, results) -> {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            ResultFormatFactory.getInstance(format, new PrintStream(bytes, true, UTF_8))
                    .writeOut(results.values());
            List<StoredRow> earlier = format == ResultFormatType.JSON ? kept.get(jvm) : null;
            String text = bytes.toString(UTF_8);
            AtomicFile.write(fileOf(jvm, file), earlier == null ? text : after(earlier, text));
        });
    }

    private static String after(List<StoredRow> earlier, String json) {
        try {
            List<StoredRow> all = new ArrayList<>(earlier);
            all.addAll(StoredRow.split(json));
            return StoredRow.join(all);
        } catch (IOException e) {
            throw new UncheckedIOException("JMH wrote JSON that cannot be read", e);
        }
    }

    /** The text output of profilers such as stack and perfasm. */
    String profilerText() {
        return String.join("", profilerText.values());
    }

    private static String profilerText(Jvm jvm, RunResult row) {
        StringBuilder text = new StringBuilder();
        row.getSecondaryResults().forEach((label, secondary) -> {
            if (secondary.getScoreUnit().equals(SecondaryResults.TEXT_UNIT)
                    && !secondary.extendedInfo().isBlank()) {
                text.append(row.getParams().id() + " on " + jvm.label() + ", " + label + ":\n"
                        + secondary.extendedInfo() + "\n");
            }
        });
        return text.toString();
    }
}
