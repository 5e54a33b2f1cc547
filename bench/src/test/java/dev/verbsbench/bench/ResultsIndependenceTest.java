package dev.verbsbench.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.verbsbench.bench.binding.Bindings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.openjdk.jmh.runner.BenchmarkList;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.VerboseMode;

/** A new binding or benchmark must need no change in the results module. */
class ResultsIndependenceTest {
    private static final Path SOURCES = Path.of("../results/src/main");

    @Test
    void resultsNameNoBinding() throws IOException {
        // A single letter is also a variable and a language, so it counts only as a whole string.
        assertAbsent(Bindings.bundled().names().stream()
                .map(name -> name.length() == 1 ? '"' + name + '"' : name)
                .toList());
    }

    @Test
    void resultsNameNoBenchmark() throws IOException {
        assertAbsent(BenchmarkList.defaultList()
                .getAll(OutputFormatFactory.createFormatInstance(System.out, VerboseMode.SILENT), List.of())
                .stream()
                .map(entry -> entry.getUserClassQName().replaceFirst(".*\\.", ""))
                .toList());
    }

    private static void assertAbsent(List<String> names) throws IOException {
        assertThat(names).isNotEmpty();
        Pattern any = Pattern.compile(
                names.stream().map(Pattern::quote).collect(Collectors.joining("|", "(?<!\\w)(?:", ")(?!\\w)")));
        try (Stream<Path> paths = Files.walk(SOURCES)) {
            List<Path> files = paths.filter(Files::isRegularFile).toList();
            assertThat(files).isNotEmpty();
            for (Path file : files) {
                assertThat(any.matcher(Files.readString(file)).results().map(MatchResult::group))
                        .as(file.toString())
                        .isEmpty();
            }
        }
    }
}
