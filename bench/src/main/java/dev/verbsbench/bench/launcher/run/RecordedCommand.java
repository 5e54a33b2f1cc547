package dev.verbsbench.bench.launcher.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.verbsbench.bench.launcher.plan.JmhArguments;
import dev.verbsbench.bench.launcher.plan.Jvms;
import dev.verbsbench.bench.launcher.plan.Plan;
import dev.verbsbench.bench.launcher.plan.PlannedRow;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParseResult;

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

    /** From the command line that {@code parsed} describes. */
    public static RecordedCommand of(
            ParseResult parsed, RunOptions options, JmhArguments jmh, List<String> jmhArguments) {
        // --resume names the run folder itself, so --out does not count.
        Stream<Path> files = parsed.matchedOptions().stream()
                .filter(option ->
                        option.type() == Path.class && !option.longestName().equals("--out"))
                .map(OptionSpec::getValue);
        Stream<Path> jdks = options.namedJdks(jmh).stream()
                .map(jdk -> Path.of(jdk.substring(jdk.indexOf('=') + 1)))
                .filter(Files::exists);
        boolean absolute = Stream.of(files, jdks, options.bindingJarFiles(), JmhOutputs.of(jmh).stream())
                .flatMap(paths -> paths)
                .allMatch(Path::isAbsolute);
        return new RecordedCommand(
                parsed.originalArgs(),
                jmhArguments,
                Jvms.mainOptions(jmh),
                absolute ? "" : System.getProperty("user.dir"));
    }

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
