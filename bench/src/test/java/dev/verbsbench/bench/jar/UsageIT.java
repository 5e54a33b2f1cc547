package dev.verbsbench.bench.jar;

import static org.assertj.core.api.Assertions.assertThat;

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

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            PostSend -p sise=64                        | choose from: batch, binding, signalled, size
            PostSend -p binding=fmm                    | choose from: c, jni, jna, jextract, ffm, ffm-critical
            PostSend --device bultin                   | builtin
            PostSend -prof cg                          | no profiler is named
            PostSend -bm sample -bs 2                  | use -opi in place of -bs
            PostSend --baseline nowhere                | nowhere
            PostSend --strict                          | add --baseline
            PostSend -rff nowhere/r.csv                | cannot write nowhere/r.csv
            PostSend --out runs -rff runs/results.json | belongs to the run folder
            --resume runs -f 2                         | give no other but --peer
            """)
    void aSlipIsExit2WithTheWayOutAndNothingRuns(String arguments, String words) throws IOException {
        Jar.Launch run = jar.start(arguments).exits(2);
        assertThat(run.err()).contains(words);
        assertThat(run.out()).isEmpty();
        assertThat(jar.folder.resolve("runs")).doesNotExist();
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
    void anEarlierRunIsNeverOverwritten() throws IOException {
        Files.writeString(Files.createDirectory(jar.folder.resolve("old")).resolve("results.json"), "precious");
        assertThat(jar.start("NativeCall --out old").exits(2).err()).contains("choose another --out");
        assertThat(jar.text("old/results.json")).isEqualTo("precious");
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
