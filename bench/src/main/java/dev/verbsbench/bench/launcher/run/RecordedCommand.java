package dev.verbsbench.bench.launcher.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.verbsbench.bench.launcher.plan.Jvms;
import dev.verbsbench.bench.launcher.plan.Plan;
import dev.verbsbench.bench.launcher.plan.PlannedRow;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * How a run was asked for, which is all that {@code --resume} needs. The token is no argument, so it is never here.
 *
 * @param options verbsbench's own arguments
 * @param jmh JMH's
 * @param jvmOptions what the forks take from {@code -jvmArgs} or from the launcher
 * @param directory the working directory if an argument depends on it, or else empty
 */
public record RecordedCommand(List<String> options, List<String> jmh, List<String> jvmOptions, String directory) {
    static final String KEY = "command";

    static RecordedCommand read(JsonNode command) {
        return new RecordedCommand(
                texts(command.path("options")),
                texts(command.path("jmh")),
                texts(command.path("jvmOptions")),
                command.path("directory").asText());
    }

    static List<String> texts(JsonNode list) {
        return list.valueStream().map(JsonNode::asText).toList();
    }

    void writeTo(ObjectNode command) {
        options.forEach(command.putArray("options")::add);
        jmh.forEach(command.putArray("jmh")::add);
        jvmOptions.forEach(command.putArray("jvmOptions")::add);
        if (!directory.isEmpty()) {
            command.put("directory", directory);
        }
    }

    /** Differs when the same arguments have come to mean another measurement. */
    static String fingerprint(Plan plan, RunOptions options) {
        List<Object> parts = List.of(
                plan.rows().stream().map(String::valueOf).sorted().toList(),
                plan.rows().stream()
                        .map(PlannedRow::effort)
                        .distinct()
                        .map(effort -> List.of(
                                        effort.forks(),
                                        effort.warmupForks(),
                                        effort.warmups(),
                                        effort.iterations(),
                                        plan.threads())
                                + ", " + List.of(effort.warmupTime(), effort.iterationTime()))
                        .collect(Collectors.joining(", ")),
                plan.jmh().getOperationsPerInvocation().orElse(0),
                Jvms.sharedOptions(plan.jmh()).stream()
                        .filter(option -> !option.startsWith("-Djava.io.tmpdir="))
                        .toList(),
                Stream.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS")
                        .map(name -> System.getenv().getOrDefault(name, ""))
                        .toList(),
                List.of(options.vectors().client(), options.vectors().server(), options.paired()));
        return UUID.nameUUIDFromBytes(parts.toString().getBytes(UTF_8)).toString();
    }
}
