package dev.verbsbench.bench.internal.run;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.verbsbench.bench.internal.plan.Jvm;
import dev.verbsbench.bench.internal.plan.Plan;
import dev.verbsbench.bench.internal.plan.Row;
import dev.verbsbench.results.BadInputException;
import dev.verbsbench.results.internal.io.AtomicFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.results.BenchmarkResult;
import org.openjdk.jmh.results.format.ResultFormatType;

/** The run folder while it is written: environment.json, and the results that it lists. It is whole after every save. */
final class Ledger {
    private static final int FORMAT_VERSION = 1;
    private static final Path RESULTS = Path.of("results.json");

    private final Path folder;
    private final Plan plan;
    private final ResultFiles results;
    private final ObjectNode environment = new ObjectMapper().createObjectNode();
    private boolean ended;

    Ledger(Plan plan, RunOptions options, Stage stage) {
        this.plan = plan;
        this.folder = create(options.out());
        this.results = new ResultFiles(plan.jvms().all());
        environment.put("formatVersion", FORMAT_VERSION).put("tool", Run.tool());
        if (options.label() != null) {
            environment.put("label", options.label());
        }
        environment
                .put("started", now())
                .put("status", "running")
                .put("seed", plan.seed())
                .put("suite", plan.suite().toString());
        put(environment.putObject("device"), stage.device());
        put(environment.putObject("client"), stage.client());
        if (!stage.peer().isEmpty()) {
            put(environment.putObject("peer"), stage.peer());
        }
        for (Jvm jvm : plan.jvms().all()) {
            ObjectNode entry = list("jdks")
                    .addObject()
                    .put("label", jvm.label())
                    .put("version", jvm.version())
                    .put("vm", jvm.vm())
                    .put("java", jvm.java().toString());
            jvm.options().forEach(entry.putArray("options")::add);
            entry.put("results", results.fileOf(jvm, RESULTS).toString());
        }
        environment.put("baselineJdk", plan.jvms().baseline().label());
        List.of("rows", "skipped", "failed", "warnings").forEach(this::list);
    }

    /** Refuses a folder that holds anything, so that an earlier run is never overwritten. */
    static void requireUnused(@Nullable Path out) {
        if (out != null && Files.exists(out)) {
            String[] content = out.toFile().list();
            if (content == null || content.length > 0) {
                throw new BadInputException(
                        out
                                + " exists and is not an empty folder, and a run never overwrites anything; choose another --out");
            }
        }
    }

    private static Path create(@Nullable Path out) {
        try {
            if (out != null) {
                requireUnused(out);
                return Files.createDirectories(out);
            }
            Path runs = Files.createDirectories(Path.of("runs"));
            String name = LocalDateTime.now(ZoneId.systemDefault())
                    .format(DateTimeFormatter.ofPattern("yyyy-MM-dd_HH-mm-ss", Locale.ROOT));
            Path folder = runs.resolve(name);
            for (int copy = 2; Files.exists(folder); copy++) {
                folder = runs.resolve(name + "-" + copy);
            }
            return Files.createDirectory(folder);
        } catch (IOException e) {
            throw new BadInputException("cannot make the run folder (" + e + "); choose a writable one with --out");
        }
    }

    Path folder() {
        return folder;
    }

    ResultFiles results() {
        return results;
    }

    synchronized void finished(Row row, Jvm jvm, List<BenchmarkResult> forks, Map<String, String> facts) {
        results.add(jvm, forks);
        put(
                entry("rows", row)
                        .put("jdk", jvm.label())
                        .put("opsPerInvocation", forks.getFirst().getParams().getOpsPerInvocation()),
                facts);
    }

    synchronized void skipped(Row row, String reason) {
        entry("skipped", row).put("reason", reason);
    }

    synchronized void failed(Row row, Jvm jvm, String reason) {
        entry("failed", row).put("jdk", jvm.label()).put("reason", reason);
    }

    synchronized void warn(String warning) {
        list("warnings").add(warning);
    }

    synchronized void noteOfClient(String name, double value) {
        environment.withObjectProperty("client").put(name, Math.round(value * 100) / 100.0);
    }

    synchronized void save() {
        if (ended) {
            return;
        }
        results.write(folder.resolve(RESULTS), ResultFormatType.JSON);
        AtomicFile.write(folder.resolve("environment.json"), environment.toPrettyString() + "\n");
    }

    /** The last save. Later ones do nothing, so that an interrupt has the final word. */
    synchronized void end(String status) {
        if (!ended) {
            environment.put("status", status).put("finished", now());
            save();
            ended = true;
            plan.jmh()
                    .resultFile()
                    .ifPresent(file -> results.write(file, plan.jmh().resultFileFormat()));
        }
    }

    private ArrayNode list(String name) {
        return environment.withArrayProperty(name);
    }

    private ObjectNode entry(String list, Row row) {
        ObjectNode entry = list(list)
                .addObject()
                .put("benchmark", row.benchmark())
                .put("mode", row.mode().shortLabel());
        if (row.ownThreads() != 0) {
            entry.put("threads", row.ownThreads());
        }
        row.params().forEach(entry.putObject("params")::put);
        return entry;
    }

    private static void put(ObjectNode node, Map<String, String> facts) {
        facts.forEach((name, value) -> {
            if (name.matches(
                            "(device\\.)?(port|mtu|maxDepth|maxInline|inlineGranted|signalEvery|readsInFlight|depthReached)")
                    && value.matches("\\d{1,18}")) {
                node.put(name, Long.parseLong(value));
            } else {
                node.put(name, value);
            }
        });
    }

    private static String now() {
        return Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
    }
}
