package dev.verbsbench.results.internal.read;

import com.fasterxml.jackson.databind.JsonNode;
import dev.verbsbench.results.BadInputException;
import dev.verbsbench.results.internal.model.Environment;
import dev.verbsbench.results.internal.model.Environment.JdkEntry;
import dev.verbsbench.results.internal.model.Environment.PairStatus;
import dev.verbsbench.results.internal.model.Environment.RowFacts;
import dev.verbsbench.results.internal.model.MachineLoad;
import dev.verbsbench.results.internal.model.Pair;
import dev.verbsbench.results.internal.model.RowFilter;
import dev.verbsbench.results.internal.table.Text;
import java.nio.file.Path;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/** Reads a run folder's environment.json. Keys that it does not know are ignored. */
final class EnvironmentJson {
    static final String FILE_NAME = "environment.json";
    private static final int FORMAT_VERSION = 1;

    private EnvironmentJson() {}

    static Environment read(Path file) {
        Location location = Location.of(file);
        JsonNode root = tree(file);
        JsonNode version = root.path("formatVersion");
        if (!version.isInt() || version.intValue() < 1) {
            throw location.refuse(
                    "it has no whole number as its formatVersion, so this is not a verbsbench run folder; name a result file instead");
        }
        if (version.intValue() > FORMAT_VERSION) {
            throw location.refuse("format version " + version + " is newer than the " + FORMAT_VERSION
                    + " that this verbsbench reads; upgrade it");
        }
        List<JdkEntry> jdks =
                root.path("jdks").valueStream().map(jdk -> jdk(jdk, location)).toList();
        if (jdks.stream().map(JdkEntry::label).distinct().count() < jdks.size()
                || jdks.stream().map(JdkEntry::results).distinct().count() < jdks.size()) {
            throw location.refuse("two entries of \"jdks\" have the same label or the same results file");
        }
        List<String> hosts =
                root.path("ranks").valueStream().map(rank -> text(rank, "host")).toList();
        List<PairStatus> pairs = root.path("pairs")
                .valueStream()
                .map(pair -> pairStatus(pair, hosts, location))
                .toList();
        if (pairs.stream().map(PairStatus::pair).distinct().count() < pairs.size()) {
            throw location.refuse("two entries of \"pairs\" have the same ranks");
        }
        return new Environment(
                text(root, "tool"),
                text(root, "label"),
                instant(root, "started", location),
                instant(root, "finished", location),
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
                Optional.ofNullable(root.get("selection")).map(selection -> selection(selection, location)),
                busy(root),
                bindingJars(root),
                Stream.of("options", "jmh")
                        .flatMap(part -> texts(root.path("command").path(part)).stream())
                        .toList());
    }

    private static Map<String, String> bindingJars(JsonNode root) {
        Map<String, String> paths = new LinkedHashMap<>();
        root.path("bindingJars").forEach(jar -> paths.put(text(jar, "label"), text(jar, "path")));
        return Collections.unmodifiableMap(paths);
    }

    private static RowFilter selection(JsonNode selection, Location location) {
        Map<String, List<String>> params = new LinkedHashMap<>();
        selection.path("params").forEachEntry((name, values) -> params.put(name, texts(values)));
        try {
            return new RowFilter(
                    patterns(selection.path("includes")),
                    patterns(selection.path("excludes")),
                    params,
                    texts(selection.path("modes")),
                    selection.path("threads").asInt(),
                    selection.path("variations").asBoolean());
        } catch (PatternSyntaxException e) {
            throw location.refuse(
                    "\"selection\" holds " + Location.quote(e.getPattern()) + ", which is no regular expression");
        }
    }

    private static String busy(JsonNode root) {
        JsonNode client = root.path("client");
        MachineLoad load = MachineLoad.of(client.path("foreignLoad").asDouble(), text(client, "cpusOnline"));
        String contended = root.path("contended").asBoolean() ? "another run used the device" : "";
        return Text.join(", and ", load.isBusy() ? load.describe() : "", contended);
    }

    private static PairStatus pairStatus(JsonNode entry, List<String> hosts, Location location) {
        int client = entry.path("client").asInt(-1);
        int server = entry.path("server").asInt(-1);
        if (Math.min(client, server) < 0 || Math.max(client, server) >= hosts.size()) {
            throw location.refuse("an entry of \"pairs\" names a rank that \"ranks\" does not list");
        }
        return new PairStatus(
                new Pair(client, server, hosts.get(client), hosts.get(server)),
                entry.path("round").asInt(),
                text(entry, "status"),
                text(entry, "reason"));
    }

    /** Other tools write files of this name too. */
    static boolean isOurs(Path file) {
        try {
            JsonNode root = tree(file);
            return root.has("formatVersion") && root.has("jdks");
        } catch (BadInputException _) {
            return false;
        }
    }

    private static JsonNode tree(Path file) {
        return TextFile.read(file, text -> JsonInput.read(text, Location.of(file), JsonInput::value));
    }

    private static JdkEntry jdk(JsonNode jdk, Location location) {
        String results = jdk.path("results").asText("results.json");
        if (results.isEmpty() || results.chars().anyMatch(c -> c == '/' || c == '\\' || c < ' ')) {
            throw location.refuse(
                    "the results file " + Location.quote(results) + " must be a plain name inside the run folder");
        }
        return new JdkEntry(
                jdk.path("label").asText(text(jdk, "version")),
                text(jdk, "version"),
                text(jdk, "vm"),
                text(jdk, "java"),
                texts(jdk.path("options")),
                results);
    }

    private static List<RowFacts> rowFacts(JsonNode entries) {
        return entries.valueStream().map(EnvironmentJson::rowFactsOf).toList();
    }

    private static RowFacts rowFactsOf(JsonNode entry) {
        Map<String, String> facts = new LinkedHashMap<>(facts(entry));
        facts.remove("benchmark");
        return new RowFacts(text(entry, "benchmark"), facts(entry.path("params")), Collections.unmodifiableMap(facts));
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

    private static Optional<Instant> instant(JsonNode root, String field, Location location) {
        try {
            return Optional.of(text(root, field))
                    .filter(text -> !text.isEmpty())
                    .map(Instant::parse);
        } catch (DateTimeParseException _) {
            throw location.refuse("\"" + field + "\" is " + Location.quote(text(root, field))
                    + ", not a time such as 2026-01-31T12:00:00Z");
        }
    }

    private static List<Pattern> patterns(JsonNode array) {
        return texts(array).stream().map(Pattern::compile).toList();
    }

    private static List<String> texts(JsonNode array) {
        return array.valueStream().map(JsonNode::asText).toList();
    }

    private static String text(JsonNode parent, String field) {
        return parent.path(field).asText("");
    }
}
