package dev.verbsbench.bench.olderjdk;

import static org.assertj.core.api.Assertions.assertThat;

import dev.verbsbench.bindings.Verbs;
import dev.verbsbench.fixtures.Connection;
import java.io.File;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConvertedJarTest {
    /** Generated methods are checked where others call them. Only steering rules use SpecEncoding, and only the direct bindings the last two. */
    private static final String NOT_IN_OLDER_FORKS =
            "dev/verbsbench/(bench/(launcher|tools|command)/.*|bindings/(generated/.*|SpecEncoding|SendRing|Mlx5Layout))";

    /** JMH loads these of the launcher's classes in a fork too. */
    private static final String ALSO_IN_FORKS = ".*/(ForkFlags|JmhArguments)";

    private static final Map<String, byte[]> CONVERTED = new HashMap<>();

    @BeforeAll
    static void convert(@TempDir Path folder) throws IOException {
        Path jar = folder.resolve("converted.jar");
        ConvertedJar.prependTo(
                Stream.of(ConvertedJar.class, Connection.class, Verbs.class)
                        .map(type -> location(type).toString())
                        .collect(Collectors.joining(File.pathSeparator)),
                jar);
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                CONVERTED.put(
                        entry.getName().replace(".class", ""),
                        zip.getInputStream(entry).readAllBytes());
            }
        }
    }

    private static Path location(Class<?> type) {
        return Path.of(URI.create(
                type.getProtectionDomain().getCodeSource().getLocation().toString()));
    }

    @Test
    void whatOlderForksReachUsesNothingThatJdk17Lacks() throws IOException {
        List<String> reached = CONVERTED.keySet().stream()
                .filter(name -> !name.matches(NOT_IN_OLDER_FORKS) || name.matches(ALSO_IN_FORKS))
                .toList();
        assertThat(reached).contains("dev/verbsbench/bench/fork/Pairing", "dev/verbsbench/fixtures/QueuePairs");
        assertThat(new Jdk17Linker(CONVERTED).missingIn(reached.stream()))
                .as("uses that need an older API in their place, or a stand-in in bench.olderjdk")
                .isEmpty();
    }

    @Test
    void aNewerCallWithoutAStandInIsNamed() throws IOException {
        String name = TooNew.class.getName().replace('.', '/');
        Map<String, byte[]> classes = new HashMap<>(CONVERTED);
        classes.put(
                name,
                ClassConverter.convert(Files.readAllBytes(location(TooNew.class).resolve(name + ".class"))));
        assertThat(new Jdk17Linker(classes).missingIn(Stream.of(name)))
                .satisfiesExactly(
                        use -> assertThat(use).contains("TooNew.called", "String.splitWithDelimiters"),
                        use -> assertThat(use).contains("TooNew.referredTo", "StandInSegment.isMapped"));
    }

    static final class TooNew {
        static String[] called(List<String> texts) {
            return texts.getFirst().splitWithDelimiters(",", 0);
        }

        static Function<MemorySegment, Boolean> referredTo() {
            return MemorySegment::isMapped;
        }
    }
}
