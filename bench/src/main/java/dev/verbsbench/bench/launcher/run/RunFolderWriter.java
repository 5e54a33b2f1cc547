package dev.verbsbench.bench.launcher.run;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.verbsbench.bench.launcher.plan.Jvm;
import dev.verbsbench.bench.launcher.plan.Plan;
import dev.verbsbench.bench.launcher.plan.PlannedRow;
import dev.verbsbench.results.RunFolder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.openjdk.jmh.results.BenchmarkResult;
import org.openjdk.jmh.results.format.ResultFormatType;

/** Records each row's outcome in the run folder. The folder is complete and readable after every save. */
final class RunFolderWriter {
    private static final Duration FIRST_REPORT = Duration.ofMinutes(1);

    private final Path folder;
    private final Plan plan;
    private final ResultFiles results;
    private final Set<RowId> finished = new HashSet<>();
    private ObjectNode environment;
    private long nextReport = System.nanoTime() + FIRST_REPORT.toNanos();
    private boolean ended;

    /** Writes nothing yet. */
    RunFolderWriter(Path folder, Plan plan, RunOptions options, RunEnvironment runEnvironment) {
        this.plan = plan;
        this.folder = folder;
        this.results = new ResultFiles(plan.jvms().all());
        this.environment = EnvironmentFile.describe(plan, options, runEnvironment, results);
    }

    synchronized void recordCommand(RecordedCommand command) {
        command.writeTo(environment.putObject(RecordedCommand.KEY));
    }

    synchronized boolean isResumable() {
        return environment.has(RecordedCommand.KEY);
    }

    synchronized boolean isResumed() {
        return environment.has("resumed");
    }

    /** Keeps the finished rows. A run that was killed between two writes has some in one file only; those run again. */
    synchronized void resume(ResumedRun resumed) {
        JsonNode fresh = environment;
        environment = resumed.continuedBy(environment);
        environment.put("status", "running").remove("finished");
        list("resumed").add(EnvironmentFile.now());
        list("skipped").removeAll();
        Set<RowId> listed = list("rows").valueStream().map(this::id).collect(Collectors.toSet());
        for (Jvm jvm : plan.jvms().all()) {
            List<StoredRow> kept = new ArrayList<>();
            for (StoredRow row : resumed.rows(results.fileOf(jvm, ResultFiles.JSON))) {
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
            for (String fact : List.of("pinnedTo", "governor", "transparentHugePages")) {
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

    /** A failure from before the run was resumed is kept until its row has another outcome. */
    private void clearFailure(PlannedRow row, Jvm jvm) {
        list("failed").removeIf(entry -> id(entry).equals(id(row, jvm)));
    }

    Path folder() {
        return folder;
    }

    ResultFiles results() {
        return results;
    }

    synchronized void finished(PlannedRow row, Jvm jvm, List<BenchmarkResult> forks, Map<String, String> facts) {
        results.put(jvm, id(row, jvm), forks);
        list("rows").removeIf(entry -> id(entry).equals(id(row, jvm)));
        finished.add(id(row, jvm));
        clearFailure(row, jvm);
        EnvironmentFile.putFacts(
                entry("rows", row)
                        .put("jdk", jvm.label())
                        .put("opsPerInvocation", forks.getFirst().getParams().getOpsPerInvocation()),
                facts);
    }

    synchronized void skipped(PlannedRow row, String reason) {
        plan.jvms().all().forEach(jvm -> clearFailure(row, jvm));
        entry("skipped", row).put("reason", reason);
    }

    synchronized void skippedOn(Jvm tooOld, PlannedRow row) {
        entry("skipped", row)
                .put("jdk", tooOld.label())
                .put("reason", row.jdkNeed(plan.jars().bindings()).reason());
    }

    /** If an extra fork fails, the row's earlier forks go too. */
    synchronized void failed(PlannedRow row, Jvm jvm, String reason) {
        results.remove(jvm, id(row, jvm));
        finished.remove(id(row, jvm));
        list("rows").removeIf(entry -> id(entry).equals(id(row, jvm)));
        clearFailure(row, jvm);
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

    /** Returns false if the run was marked already. */
    synchronized boolean markContended() {
        boolean first = !environment.has("contended");
        environment.put("contended", true).put("busy", true);
        warn("contended: another run used " + environment.at("/device/name").asText()
                + " at the same time, so times may be too high; measure again alone");
        return first;
    }

    /** For scripts, so that they keep such a run from becoming a baseline. */
    synchronized void markBusy() {
        environment.put("busy", true);
    }

    /** Records a measure of the client's noise. Of a resumed run's parts, the highest counts. */
    synchronized void recordWorst(String name, double value) {
        ObjectNode client = environment.withObjectProperty("client");
        client.put(name, Math.max(client.path(name).asDouble(), value));
    }

    synchronized void save() {
        if (ended) {
            return;
        }
        results.write(folder.resolve(ResultFiles.JSON), ResultFormatType.JSON);
        EnvironmentFile.write(folder, environment);
    }

    /** Summaries and the report read every result again, so during a run they get at most a twentieth of the time. */
    synchronized void reportIfDue() {
        long start = System.nanoTime();
        if (!ended && start - nextReport >= 0) {
            RunFolder.open(folder).writeDerivedFiles();
            nextReport = start + 20 * (System.nanoTime() - start);
        }
    }

    /** The last save, with summaries and the report. Later saves do nothing, so that an interrupted run stays marked. */
    synchronized void end(String status) {
        if (!ended) {
            EnvironmentFile.end(environment, status);
            save();
            ended = true;
            plan.jmh().resultFile().ifPresent(this::writeUsersFile);
        }
        RunFolder.open(folder).writeDerivedFiles();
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
}
