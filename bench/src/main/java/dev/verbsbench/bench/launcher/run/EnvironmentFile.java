package dev.verbsbench.bench.launcher.run;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.verbsbench.bench.binding.BindingJar;
import dev.verbsbench.bench.launcher.plan.JmhArguments;
import dev.verbsbench.bench.launcher.plan.Jvm;
import dev.verbsbench.bench.launcher.plan.Plan;
import dev.verbsbench.results.internal.io.AtomicFile;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The fields of environment.json that describe a run before it has measured anything. */
public final class EnvironmentFile {
    public static final String NAME = "environment.json";

    static final String PLAN = "plan";
    static final String BINDING_JARS = "bindingJars";

    private static final int FORMAT_VERSION = 1;

    private EnvironmentFile() {}

    /** The fields that every run folder has, also one that gathers the pairs of a job. */
    public static ObjectNode begin(@Nullable String label) {
        ObjectNode json = new ObjectMapper().createObjectNode();
        json.put("formatVersion", FORMAT_VERSION).put("tool", Build.tool());
        if (label != null) {
            json.put("label", label);
        }
        return json.put("started", now()).put("status", "running");
    }

    public static void end(ObjectNode json, String status) {
        json.put("status", status).put("finished", now());
    }

    public static void write(Path folder, ObjectNode json) {
        AtomicFile.write(folder.resolve(NAME), json.toPrettyString() + "\n");
    }

    static ObjectNode describe(Plan plan, RunOptions options, RunEnvironment environment, ResultFiles results) {
        ObjectNode json = begin(options.label());
        Build.ofThisJar().ifPresent(build -> json.put(Build.KEY, build));
        json.put("seed", plan.seed()).put("suite", plan.suite().toString());
        writeSelection(json.putObject("selection"), plan);
        putFacts(json.putObject("device"), environment.device());
        putFacts(json.putObject("client"), environment.client());
        if (!environment.peer().isEmpty()) {
            putFacts(json.putObject("peer"), environment.peer());
        }
        for (Jvm jvm : plan.jvms().all()) {
            ObjectNode entry = json.withArrayProperty("jdks")
                    .addObject()
                    .put("label", jvm.label())
                    .put("version", jvm.version())
                    .put("vm", jvm.vm())
                    .put("java", jvm.java().toString());
            jvm.options().forEach(entry.putArray("options")::add);
            entry.put("results", results.fileOf(jvm, ResultFiles.JSON).toString());
        }
        json.put("baselineJdk", plan.jvms().baseline().label());
        for (BindingJar jar : plan.jars().all()) {
            json.withArrayProperty(BINDING_JARS)
                    .addObject()
                    .put("label", jar.label())
                    .put("path", jar.path().toString())
                    .put("sha256", jar.sha256());
        }
        json.put(PLAN, RecordedCommand.fingerprint(plan, options));
        List.of("rows", "skipped", "failed", "warnings").forEach(json::putArray);
        return json;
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

    /** Facts are text, but those that scripts compute with are written as numbers. */
    static void putFacts(ObjectNode node, Map<String, String> facts) {
        facts.forEach((name, value) -> {
            if (name.matches(
                            "(device\\.)?(port|mtu|sl|tclass|pkeyIndex|maxDepth|maxInline|inlineGranted|signalEvery|slots|buffers|readsInFlight|depthReached)")
                    && value.matches("\\d{1,18}")) {
                node.put(name, Long.parseLong(value));
            } else if (name.matches("relaxedOrdering|loopback|onDeviceNode") && value.matches("true|false")) {
                node.put(name, Boolean.parseBoolean(value));
            } else {
                node.put(name, value);
            }
        });
    }

    static String now() {
        return Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
    }
}
