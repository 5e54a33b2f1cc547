package dev.verbsbench.bench.launcher.run;

import dev.verbsbench.bench.fork.Vectors;
import dev.verbsbench.bench.host.Ranges;
import dev.verbsbench.fixtures.FixtureException;
import dev.verbsbench.results.BadInputException;
import dev.verbsbench.results.internal.read.TextFile;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The choice of completion vectors, for both hosts. */
final class VectorOptions {
    private static final long MAX_FILE_BYTES = 1 << 20;

    /** A name may hold spaces, since a label may. A list may not, so a name never ends as a piece of one would. */
    private static final Pattern LINE = Pattern.compile("(.*[^\\s,-])\\s+(\\S+)");

    @Option(
            names = "--comp-vectors",
            paramLabel = "LIST",
            description =
                    "Completion vectors for the latency and bandwidth threads of both hosts, in turn, such as 3-5,7 (default: 0).")
    @Nullable
    String list;

    @Option(
            names = "--comp-vector-file",
            paramLabel = "FILE",
            description =
                    "The same from lines of 'NAME LIST'. Each host takes the first line named for its role, client or server, or for the run's label.")
    @Nullable
    Path file;

    Vectors vectors(@Nullable String label) {
        if (list != null && file != null) {
            throw new BadInputException("give either --comp-vectors or --comp-vector-file");
        }
        if (list != null) {
            List<Integer> both = parse(list, "--comp-vectors");
            return new Vectors(both, both);
        }
        return file == null ? Vectors.DEFAULT : choose(read(file), file, label);
    }

    private static Vectors choose(Map<String, List<Integer>> lists, Path from, @Nullable String label) {
        Function<String, Optional<List<Integer>>> of = role -> lists.entrySet().stream()
                .filter(line -> line.getKey().equals(role) || line.getKey().equals(label))
                .map(Map.Entry::getValue)
                .findFirst();
        if (of.apply("client").isEmpty() && of.apply("server").isEmpty()) {
            throw new BadInputException(
                    from + " has no line for this run; start one with client, server or the run's --label");
        }
        return new Vectors(
                of.apply("client").orElse(Vectors.DEFAULT.client()),
                of.apply("server").orElse(Vectors.DEFAULT.server()));
    }

    private static Map<String, List<Integer>> read(Path from) {
        Map<String, List<Integer>> lists = new LinkedHashMap<>();
        List<String> lines = lines(from);
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i).strip();
            if (line.isEmpty() || line.startsWith("#")) {
                continue;
            }
            String place = from + " line " + (i + 1);
            Matcher parts = LINE.matcher(line);
            if (!parts.matches() || parts.group(1).matches("(client|server)\\s.*")) {
                throw new BadInputException(
                        place + ": write a name and then one list without spaces, such as 'client 3-5,7'");
            }
            String name = parts.group(1);
            lists.putIfAbsent(
                    name.matches("(?i)client|server") ? name.toLowerCase(Locale.ROOT) : name,
                    parse(parts.group(2), place));
        }
        return lists;
    }

    private static List<String> lines(Path from) {
        try {
            if (!Files.isRegularFile(from) || Files.size(from) > MAX_FILE_BYTES) {
                throw new BadInputException(
                        from + " is not a file of up to 1 MiB; name one with lines such as 'client 3-5,7'");
            }
            try (BufferedReader text = TextFile.open(from)) {
                return text.lines().toList();
            }
        } catch (IOException | UncheckedIOException e) {
            throw new BadInputException("cannot read " + from + " (" + e + "); check its permissions");
        }
    }

    private static List<Integer> parse(String text, String place) {
        try {
            return Ranges.parse(text, "completion vectors");
        } catch (FixtureException e) {
            throw new BadInputException(place + ": " + e.getMessage());
        }
    }
}
