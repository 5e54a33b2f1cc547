package dev.verbsbench.bench.jar;

import static org.assertj.core.api.Assertions.assertThat;

import dev.verbsbench.bench.launcher.cli.InProcess;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UsageIT extends WithJar {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -l           | verbs.CqTimestamp.withRead
            -lp PostPoll | param "batch" = {1, 16}
            -h           | -jvmArgsAppend
            --help       | --baseline-jdk
            """)
    void aListingRunsNothing(String arguments, String words) throws IOException {
        assertThat(jar.start(arguments).exits(0).out()).contains(words);
        assertThat(jar.folder.resolve("runs")).doesNotExist();
    }

    @Test
    void theProfilersAreListed() {
        assertThat(InProcess.start("-lprof").exits(0).out()).contains(" acm: ", " port: ");
    }

    @Test
    void runningOutOfHeapIsExit3AndNoRegression() throws IOException {
        Files.writeString(
                jar.folder.resolve("large.json"),
                "[{\"primaryMetric\": {\"rawData\": [[" + "1.5,".repeat(3_000_000) + "1]]}}]");
        jar.jvmOptions.add("-Xmx24m");
        assertThat(jar.start("compare large.json large.json").exits(3).err()).contains("out of memory", "-Xmx");
    }

    @Test
    void aRunKeepsOutOfAnotherJmhRun() throws IOException {
        try (FileChannel lock = FileChannel.open(
                jar.folder.resolve("tmp/jmh.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            lock.lock();
            assertThat(jar.start("NativeCall" + Jar.BRIEFLY).exits(3).err()).contains("another JMH run");
        }
    }
}
