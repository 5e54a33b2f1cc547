package dev.verbsbench.results.internal.read;

import dev.verbsbench.results.internal.model.Environment;
import dev.verbsbench.results.internal.model.Environment.PairStatus;
import dev.verbsbench.results.internal.model.Environment.RowFacts;
import dev.verbsbench.results.internal.model.Pair;
import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.model.Run;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Reads the run folder of a job with more than two ranks. Each pair wrote an ordinary run folder inside it, and these are
 * read where they are, so a job that was killed before it could gather anything has lost nothing.
 */
final class JobFolder {
    private final List<Row> rows = new ArrayList<>();
    private final List<Environment> parts = new ArrayList<>();
    private final List<RowFacts> settings = new ArrayList<>();
    private final List<RowFacts> skipped = new ArrayList<>();
    private final List<RowFacts> failed = new ArrayList<>();
    private final List<String> failures = new ArrayList<>();
    private final Map<String, List<String>> pairsByJdks = new LinkedHashMap<>();
    private final Map<String, List<String>> pairsByWarning = new LinkedHashMap<>();

    private JobFolder() {}

    static Run read(Path folder, String label, Environment job) {
        JobFolder all = new JobFolder();
        all.failures.addAll(Inputs.unfinished(job));
        job.pairs().forEach(entry -> all.add(entry, folder.resolve(entry.pair().folder())));
        return new Run(folder.toString(), label, all.rows, List.of(all.environment(job)), all.failures);
    }

    private void add(PairStatus entry, Path folder) {
        String prefix = "pair " + entry.pair().label() + ": ";
        int failedBefore = failed.size();
        // A network file system would remember that the folder of a waiting pair was not there.
        if (!entry.status().equals("waiting")) {
            addFolder(entry, folder, prefix);
        }
        if (!entry.reason().isEmpty() && failed.size() == failedBefore) {
            failures.add(prefix + entry.reason());
            failed.add(RowFacts.ofReason(prefix + entry.reason()));
        }
    }

    private void addFolder(PairStatus entry, Path folder, String prefix) {
        Pair pair = entry.pair();
        Path file = folder.resolve(EnvironmentJson.FILE_NAME);
        if (!Files.exists(file)) {
            if (entry.status().equals("complete")) {
                throw Location.of(file)
                        .refuse("the run lists this pair, but its files are missing; copy the whole run folder");
            }
            return;
        }
        Environment part = EnvironmentJson.read(file);
        Run run = Inputs.folder(folder, folder, part, part.jdks());
        run.rows().forEach(row -> rows.add(row.withKey(row.key().withPair(pair))));
        run.failures().forEach(failure -> failures.add(prefix + failure));
        parts.add(part);
        if (!run.rows().isEmpty()) {
            note(pairsByJdks, listed(part.jdks().stream().map(Environment.JdkEntry::label)), pair);
        }
        UnaryOperator<RowFacts> ofPair = row -> row.with("pair", pair.ranks());
        part.rows().forEach(row -> settings.add(ofPair.apply(row)));
        part.skipped().forEach(row -> skipped.add(ofPair.apply(row).with("reason", prefix + row.reason())));
        part.failed().forEach(row -> failed.add(ofPair.apply(row).with("reason", prefix + row.reason())));
        part.warnings().forEach(warning -> note(pairsByWarning, warning, pair));
    }

    private static void note(Map<String, List<String>> pairsByFact, String fact, Pair pair) {
        pairsByFact.computeIfAbsent(fact, _ -> new ArrayList<>()).add(pair.ranks());
    }

    private Environment environment(Environment job) {
        Map<String, String> device = new LinkedHashMap<>();
        Map<String, String> client = new LinkedHashMap<>();
        client.put("host", listed(job.hosts().stream()));
        if (!parts.isEmpty()) {
            device.put("name", ofParts(Environment::deviceName));
            // One software device among them is enough for the warning that these are no NIC's figures.
            Stream<String> kinds = parts.stream().map(Environment::deviceKind);
            device.put(
                    "kind",
                    kinds.filter(kind -> !kind.equals("hardware")).findFirst().orElse("hardware"));
            client.put("cpu", ofParts(part -> part.client().getOrDefault("cpu", "")));
        }
        List<String> warnings = new ArrayList<>(job.warnings());
        if (pairsByJdks.size() > 1) {
            warnings.add("the pairs ran on different JDKs, which can look like a difference between links: "
                    + pairsByJdks.entrySet().stream()
                            .map(jdks -> String.join(", ", jdks.getValue()) + " on " + jdks.getKey())
                            .collect(Collectors.joining("; ")));
        }
        pairsByWarning.forEach((warning, pairs) ->
                warnings.add((pairs.size() == 1 ? "pair " : "pairs ") + String.join(", ", pairs) + ": " + warning));
        return new Environment(
                job.tool(),
                job.label(),
                job.started(),
                job.finished(),
                job.status(),
                job.seed(),
                ofParts(Environment::suite),
                device,
                client,
                Map.of(),
                parts.stream().flatMap(part -> part.jdks().stream()).distinct().toList(),
                parts.isEmpty() ? "" : parts.getFirst().baselineJdk(),
                settings,
                skipped,
                failed,
                warnings,
                job.hosts(),
                job.pairs(),
                parts.stream().flatMap(part -> part.selection().stream()).findFirst(),
                ofParts(Environment::busy),
                parts.isEmpty() ? Map.of() : parts.getFirst().bindingJars(),
                job.arguments());
    }

    private String ofParts(Function<Environment, String> fact) {
        return listed(parts.stream().map(fact));
    }

    private static String listed(Stream<String> values) {
        return values.filter(value -> !value.isEmpty()).distinct().collect(Collectors.joining(", "));
    }
}
