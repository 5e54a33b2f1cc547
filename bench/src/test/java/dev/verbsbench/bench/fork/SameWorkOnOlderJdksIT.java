package dev.verbsbench.bench.fork;

import static org.assertj.core.api.Assertions.assertThat;

import dev.verbsbench.bench.jar.Jar;
import dev.verbsbench.bench.olderjdk.ConvertedJar;
import dev.verbsbench.fixtures.DeviceChoice;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openjdk.jmh.runner.BenchmarkList;
import org.openjdk.jmh.runner.BenchmarkListEntry;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.VerboseMode;

/** {@link SameWorkTest} says what the work is on this JDK. On older ones it must be the same. */
class SameWorkOnOlderJdksIT {
    @TempDir
    Path folder;

    @Test
    void theDeviceCountsTheSameOnQueuePairsThatAreSetUpAlike() throws Exception {
        List<String> benchmarks = BenchmarkList.defaultList()
                .getAll(OutputFormatFactory.createFormatInstance(System.out, VerboseMode.SILENT), List.of())
                .stream()
                .map(BenchmarkListEntry::getUsername)
                .distinct()
                .filter(name -> Declaration.of(name).requires().oldestJdk() < 22)
                .toList();
        assertThat(benchmarks).hasSize(14);
        String classPath = ConvertedJar.prependTo(System.getProperty("java.class.path"), folder.resolve("older.jar"));
        try (LocalPeer server = LocalPeer.builtin()) {
            ForkSettings settings =
                    new ForkSettings(folder, DeviceChoice.builtin(), server.peer(), List.of(), Vectors.DEFAULT, false);
            settings.publish(false, ForkTask.PLAIN);
            List<String> expected = new ArrayList<>(DeviceWork.of(settings, benchmarks));
            assertThat(expected).anyMatch(line -> line.matches(".*PostSend.post jni \\{POST_SEND=32, .*mtu=.*"));
            assertThat(expected.getLast()).contains("RC in RTS", "retry_cnt");
            expected.add("ffm needs JDK 22 or later");
            for (int feature : List.of(17, 21)) {
                assertThat(workOn(feature, classPath, settings, benchmarks))
                        .as("JDK %d", feature)
                        .isEqualTo(expected);
            }
        }
    }

    private List<String> workOn(int feature, String classPath, ForkSettings settings, List<String> benchmarks)
            throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(
                Jar.olderJdk(feature).resolve("bin/java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Djava.io.tmpdir=" + folder,
                "-D" + ForkSettings.PROPERTY + "=" + settings.file(),
                "-cp",
                classPath,
                DeviceWork.class.getName()));
        command.addAll(benchmarks);
        Path output = folder.resolve(feature + ".txt");
        Process process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            assertThat(process.waitFor(2, TimeUnit.MINUTES)).isTrue();
            return Files.readAllLines(output);
        } finally {
            process.destroyForcibly();
        }
    }
}
