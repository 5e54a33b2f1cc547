package dev.verbsbench.bench.launcher.run;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.verbsbench.bench.launcher.plan.JmhArguments;
import dev.verbsbench.bench.launcher.plan.Jvm;
import dev.verbsbench.bench.launcher.plan.Plan;
import dev.verbsbench.bench.launcher.plan.PlannedRow;
import dev.verbsbench.fixtures.internal.Owner;
import dev.verbsbench.results.BadInputException;
import dev.verbsbench.results.internal.io.AtomicFile;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.results.BenchmarkResult;
import org.openjdk.jmh.results.format.ResultFormatType;

/** The run folder while it is written: environment.json, and the results that it lists. It is whole after every save. */
final class RunFolderWriter {
    static final String ENVIRONMENT = "environment.json";
    static final String PLAN = "plan";

    private static final int FORMAT_VERSION = 1;
    private static final Path RESULTS = Path.of("results.json");

    private final Path folder;
    private final Plan plan;
    private final ResultFiles results;
    private final Set<RowId> finished = new HashSet<>();
    private ObjectNode environment = new ObjectMapper().createObjectNode();
    private boolean ended;

    /** Writes nothing yet. */
    RunFolderWriter(Path folder, Plan plan, RunOptions options, RunEnvironment runEnvironment) {
        this.plan = plan;
        this.folder = folder;
        this.results = new ResultFiles(plan.jvms().all());
        environment.put("formatVersion", FORMAT_VERSION).put("tool", BenchmarkRun.tool());
        Build.ofThisJar().ifPresent(build -> environment.put(Build.KEY, build));
        if (options.label() != null) {
            environment.put("label", options.label());
        }
        environment
                .put("started", now())
                .put("status", "running")
                .put("seed", plan.seed())
                .put("suite", plan.suite().toString());
        writeSelection(environment.putObject("selection"), plan);
        put(environment.putObject("device"), runEnvironment.device());
        put(environment.putObject("client"), runEnvironment.client());
        if (!runEnvironment.peer().isEmpty()) {
            put(environment.putObject("peer"), runEnvironment.peer());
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
        environment.put(PLAN, RecordedCommand.fingerprint(plan, options));
        List.of("rows", "skipped", "failed", "warnings").forEach(this::list);
    }

    /** Lets a comparison tell the rows that this run was not asked for from those that it lost. */
    private static void writeSelection(ObjectNode selection, Plan plan) {
        JmhArguments jmh = plan.jmh();
        jmh.patterns().forEach(selection.putArray("includes")::add);
        jmh.getExcludes().forEach(selection.putArray("excludes")::add);
        ObjectNode params = selection.putObject("params");
        jmh.parameters().forEach((name, values) -> values.forEach(params.putArray(name)::add));
        if (!jmh.getBenchModes().isEmpty()) {
            plan.rows().stream()
                    .map(row -> row.mode().shortLabel())
                    .distinct()
                    .forEach(selection.putArray("modes")::add);
        }
        if (jmh.getThreads().hasValue() || jmh.getThreadGroups().hasValue()) {
            selection.put("threads", plan.threads());
        }
        selection.put("variations", plan.variations());
    }

    synchronized void remember(RecordedCommand recordedCommand) {
        recordedCommand.writeTo(environment.putObject(RecordedCommand.KEY));
    }

    synchronized boolean isResumable() {
        return environment.has(RecordedCommand.KEY);
    }

    /** Takes over the finished rows. A run that was killed between two writes has some in one file only; those run again. */
    synchronized void resume(ResumedRun earlier) {
        JsonNode fresh = environment;
        environment = earlier.continuedBy(environment);
        environment.put("status", "running").remove("finished");
        list("resumed").add(now());
        list("skipped").removeAll();
        Set<RowId> listed = list("rows").valueStream().map(this::id).collect(Collectors.toSet());
        for (Jvm jvm : plan.jvms().all()) {
            List<StoredRow> kept = new ArrayList<>();
            for (StoredRow row : earlier.rows(results.fileOf(jvm, RESULTS))) {
                RowId id = RowId.of(row.fields(), plan.threads(), jvm.label());
                if (listed.contains(id) && finished.add(id)) {
                    kept.add(row);
                }
            }
            results.keep(jvm, kept);
        }
        list("rows").removeIf(row -> !finished.contains(id(row)));
        warnOfChanges(fresh);
    }

    private void warnOfChanges(JsonNode fresh) {
        for (String end : List.of("client", "peer")) {
            for (String fact : List.of("pinnedTo", "governor")) {
                String then = environment.path(end).path(fact).asText();
                String now = fresh.path(end).path(fact).asText();
                if (!then.equals(now)) {
                    warn("the rows after the first " + finished.size() + " ran with "
                            + (end.equals("peer") ? "the peer's " : "") + fact + " " + now + " in place of " + then);
                }
            }
        }
        if (!environment.has(Build.KEY)) {
            warn("the folder does not record which build began it, so the rows after the first " + finished.size()
                    + " may be those of another");
        }
    }

    synchronized boolean isFinished(PlannedRow row, Jvm jvm) {
        return finished.contains(id(row, jvm));
    }

    synchronized int finishedRows() {
        return finished.size();
    }

    private RowId id(PlannedRow row, Jvm jvm) {
        return RowId.of(row, plan.threads(), jvm.label());
    }

    private RowId id(JsonNode entry) {
        return RowId.of(entry, plan.threads(), entry.path("jdk").asText());
    }

    /** A failure from before the run was resumed stands until its row has another outcome. */
    private void forgetFailure(PlannedRow row, Jvm jvm) {
        list("failed").removeIf(entry -> id(entry).equals(id(row, jvm)));
    }

    /** Refuses a folder that holds anything, so that an earlier run is never overwritten. */
    static void requireUnused(@Nullable Path out) {
        if (out != null && Files.exists(out)) {
            String[] content = out.toFile().list((_, name) -> !name.equals(FolderLock.NAME));
            if (content == null || content.length > 0) {
                throw new BadInputException(out
                        + " exists and is not an empty folder, and a run never overwrites anything; choose another --out"
                        + (Files.exists(out.resolve(ENVIRONMENT)) ? ", or finish that run with --resume" : ""));
            }
        }
    }

    /** Makes a new run folder, which is this process's until {@code owner} closes. */
    static Path claim(Owner owner, @Nullable Path out) {
        Path folder = create(out);
        FolderLock.take(owner, folder);
        requireUnused(folder);
        return folder;
    }

    static Path create(@Nullable Path out) {
        FolderTrust.protectNewFiles();
        try {
            if (out != null) {
                requireUnused(out);
                return Files.createDirectories(out);
            }
            Path runs = Files.createDirectories(Path.of("runs"));
            String name = LocalDateTime.now(ZoneId.systemDefault())
                    .format(DateTimeFormatter.ofPattern("yyyy-MM-dd_HH-mm-ss", Locale.ROOT));
            for (int copy = 1; ; copy++) {
                try {
                    return Files.createDirectory(runs.resolve(copy == 1 ? name : name + "-" + copy));
                } catch (FileAlreadyExistsException e) {
                    // Another run started in the same second.

                }
            }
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

    synchronized void finished(PlannedRow row, Jvm jvm, List<BenchmarkResult> forks, Map<String, String> facts) {
        results.add(jvm, forks);
        finished.add(id(row, jvm));
        forgetFailure(row, jvm);
        put(
                entry("rows", row)
                        .put("jdk", jvm.label())
                        .put("opsPerInvocation", forks.getFirst().getParams().getOpsPerInvocation()),
                facts);
    }

    synchronized void skipped(PlannedRow row, String reason) {
        plan.jvms().all().forEach(jvm -> forgetFailure(row, jvm));
        entry("skipped", row).put("reason", reason);
    }

    synchronized void failed(PlannedRow row, Jvm jvm, String reason) {
        forgetFailure(row, jvm);
        entry("failed", row).put("jdk", jvm.label()).put("reason", reason);
    }

    synchronized void warn(String warning) {
        if (!warnings().contains(warning)) {
            list("warnings").add(warning);
        }
    }

    synchronized List<String> warnings() {
        return RecordedCommand.texts(list("warnings"));
    }

    /** Returns whether this is news. */
    synchronized boolean markContended() {
        boolean news = !environment.has("contended");
        environment.put("contended", true).put("busy", true);
        warn("contended: another run used " + environment.at("/device/name").asText()
                + " at the same time, so times may be too high; measure again alone");
        return news;
    }

    /** For scripts, so that they keep such a run from becoming a baseline. */
    synchronized void markBusy() {
        environment.put("busy", true);
    }

    /** Of a resumed run's parts, the worst counts. */
    synchronized void noteOfClient(String name, double value) {
        ObjectNode client = environment.withObjectProperty("client");
        client.put(name, Math.max(client.path(name).asDouble(), Math.round(value * 100) / 100.0));
    }

    synchronized void save() {
        if (ended) {
            return;
        }
        results.write(folder.resolve(RESULTS), ResultFormatType.JSON);
        AtomicFile.write(folder.resolve(ENVIRONMENT), environment.toPrettyString() + "\n");
    }

    /** The last save. Later ones do nothing, so that an interrupt has the final word. */
    synchronized void end(String status) {
        if (!ended) {
            environment.put("status", status).put("finished", now());
            save();
            ended = true;
            plan.jmh().resultFile().ifPresent(this::writeUsersFile);
        }
    }

    /** JMH's other writers cannot take stored rows, so each part of a resumed run gets a file of its own. */
    private void writeUsersFile(Path file) {
        ResultFormatType format = plan.jmh().resultFileFormat();
        int part = environment.path("resumed").size() + 1;
        results.write(
                part == 1 || format == ResultFormatType.JSON ? file : ResultFiles.withSuffix(file, "part" + part),
                format);
    }

    private ArrayNode list(String name) {
        return environment.withArrayProperty(name);
    }

    private ObjectNode entry(String list, PlannedRow row) {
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
