package dev.verbsbench.results.internal.read;

import com.fasterxml.jackson.databind.JsonNode;
import dev.verbsbench.results.BadInputException;
import dev.verbsbench.results.internal.model.Environment;
import dev.verbsbench.results.internal.model.MachineLoad;
import dev.verbsbench.results.internal.model.Pair;
import dev.verbsbench.results.internal.model.RowFilter;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Reads a run folder's environment.json. Keys that it does not know are ignored. */
final class EnvironmentJson {
    static final String FILE_NAME = "environment.json";
    private static final int FORMAT_VERSION = 1;
    private static final Pattern CPU_RANGE = Pattern.compile("(\\d{1,5})(?:-(\\d{1,5}))?");

    private EnvironmentJson() {}

    static Environment read(Path file) {
        Location place = new Location(file.toString(), 0);
        JsonNode root = tree(file, place);
        JsonNode version = root.path("formatVersion");
        if (!version.isInt() || version.intValue() < 1) {
            throw place.refuse(
                    "it has no whole number as its formatVersion, so this is not a verbsbench run folder; name a result file instead");
        }
        if (version.intValue() > FORMAT_VERSION) {
            throw place.refuse("format version " + version + " is newer than the " + FORMAT_VERSION
                    + " that this verbsbench reads; upgrade it");
        }
        List<Environment.Jdk> jdks =
                root.path("jdks").valueStream().map(jdk -> jdk(jdk, place)).toList();
        if (jdks.stream().map(Environment.Jdk::label).distinct().count() < jdks.size()
                || jdks.stream().map(Environment.Jdk::results).distinct().count() < jdks.size()) {
            throw place.refuse("two entries of \"jdks\" have the same label or the same results file");
        }
        List<String> hosts =
                root.path("ranks").valueStream().map(rank -> text(rank, "host")).toList();
        List<Environment.PairStatus> pairs = root.path("pairs")
                .valueStream()
                .map(pair -> entry(pair, hosts, place))
                .toList();
        if (pairs.stream().map(Environment.PairStatus::pair).distinct().count() < pairs.size()) {
            throw place.refuse("two entries of \"pairs\" have the same ranks");
        }
        return new Environment(
                text(root, "tool"),
                text(root, "label"),
                instant(root, "started", place),
                instant(root, "finished", place),
                text(root, "status"),
                text(root, "seed"),
                text(root, "suite"),
                facts(root.path("device")),
                facts(root.path("client")),
                facts(root.path("peer")),
                jdks,
                text(root, "baselineJdk"),
                rowFacts(root.path("rows")),
                rowFacts(root.path("skipped")),
                rowFacts(root.path("failed")),
                texts(root.path("warnings")),
                hosts,
                pairs,
                Optional.ofNullable(root.get("selection")).map(selection -> selection(selection, place)),
                busy(root));
    }

    private static RowFilter selection(JsonNode selection, Location place) {
        Map<String, List<String>> params = new LinkedHashMap<>();
        selection.path("params").forEachEntry((name, values) -> params.put(name, texts(values)));
        try {
            return new RowFilter(
                    texts(selection.path("includes")).stream()
                            .map(Pattern::compile)
                            .toList(),
                    texts(selection.path("excludes")).stream()
                            .map(Pattern::compile)
                            .toList(),
                    params,
                    texts(selection.path("modes")),
                    selection.path("threads").asInt(),
                    selection.path("variations").asBoolean());
        } catch (PatternSyntaxException e) {
            throw place.refuse(
                    "\"selection\" holds " + Location.quote(e.getPattern()) + ", which is no regular expression");
        }
    }

    private static String busy(JsonNode root) {
        JsonNode client = root.path("client");
        MachineLoad load = new MachineLoad(client.path("foreignLoad").asDouble(), cpuCount(text(client, "cpusOnline")));
        List<String> causes = new ArrayList<>();
        if (load.isBusy()) {
            causes.add(load.describe());
        }
        if (root.path("contended").asBoolean()) {
            causes.add("another run used the device");
        }
        return String.join(", and ", causes);
    }

    /** Counts a list such as {@code 0-3,8}. */
    private static int cpuCount(String list) {
        return CPU_RANGE
                .matcher(list)
                .results()
                .mapToInt(range -> range.group(2) == null
                        ? 1
                        : Integer.parseInt(range.group(2)) - Integer.parseInt(range.group(1)) + 1)
                .sum();
    }

    private static Environment.PairStatus entry(JsonNode entry, List<String> hosts, Location place) {
        int client = entry.path("client").asInt(-1);
        int server = entry.path("server").asInt(-1);
        if (Math.min(client, server) < 0 || Math.max(client, server) >= hosts.size()) {
            throw place.refuse("an entry of \"pairs\" names a rank that \"ranks\" does not list");
        }
        return new Environment.PairStatus(
                new Pair(client, server, hosts.get(client), hosts.get(server)),
                entry.path("round").asInt(),
                text(entry, "status"),
                text(entry, "reason"));
    }

    /** Other tools write files of this name too. */
    static boolean isOurs(Path file) {
        try {
            JsonNode root = tree(file, new Location(file.toString(), 0));
            return root.has("formatVersion") && root.has("jdks");
        } catch (BadInputException _) {
            return false;
        }
    }

    private static JsonNode tree(Path file, Location place) {
        if (!Files.isRegularFile(file)) {
            throw place.refuse("not a regular file");
        }
        try (Reader text = TextFile.open(file)) {
            return JsonInput.read(text, place, JsonInput::value);
        } catch (IOException e) {
            throw place.unreadable(e);
        }
    }

    private static Environment.Jdk jdk(JsonNode jdk, Location place) {
        String results = jdk.path("results").asText("results.json");
        if (results.isEmpty() || results.chars().anyMatch(c -> c == '/' || c == '\\' || c < ' ')) {
            throw place.refuse(
                    "the results file " + Location.quote(results) + " must be a plain name inside the run folder");
        }
        return new Environment.Jdk(
                jdk.path("label").asText(text(jdk, "version")),
                text(jdk, "version"),
                text(jdk, "vm"),
                text(jdk, "java"),
                texts(jdk.path("options")),
                results);
    }

    private static List<Environment.RowFacts> rowFacts(JsonNode entries) {
        return entries.valueStream()
                .map(entry -> {
                    Map<String, String> facts = new LinkedHashMap<>(facts(entry));
                    facts.remove("benchmark");
                    return new Environment.RowFacts(
                            text(entry, "benchmark"), facts(entry.path("params")), Collections.unmodifiableMap(facts));
                })
                .toList();
    }

    private static Map<String, String> facts(JsonNode object) {
        Map<String, String> facts = new LinkedHashMap<>();
        object.forEachEntry((name, value) -> {
            if (value.isValueNode() && !value.isNull()) {
                facts.put(name, value.asText());
            }
        });
        return Collections.unmodifiableMap(facts);
    }

    private static Optional<Instant> instant(JsonNode root, String field, Location place) {
        try {
            return Optional.of(text(root, field))
                    .filter(text -> !text.isEmpty())
                    .map(Instant::parse);
        } catch (DateTimeParseException _) {
            throw place.refuse("\"" + field + "\" is " + Location.quote(text(root, field))
                    + ", not a time such as 2026-01-31T12:00:00Z");
        }
    }

    private static List<String> texts(JsonNode array) {
        return array.valueStream().map(JsonNode::asText).toList();
    }

    private static String text(JsonNode parent, String field) {
        return parent.path(field).asText("");
    }
}
