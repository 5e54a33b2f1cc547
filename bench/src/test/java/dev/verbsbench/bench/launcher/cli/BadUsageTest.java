package dev.verbsbench.bench.launcher.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Bad usage is exit 2 with the cause or the way out, and nothing runs. */
class BadUsageTest {
    @TempDir
    Path folder;

    /** In the arguments, ~ stands for this test's folder. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            PostSend -p sise=64                                | batch, binding, signalled, size
            PostSend -p binding=fmm                            | ffm, ffm-critical
            PostSend --device bultin                           | builtin
            PostSend -prof cg                                  | no profiler
            PostSend --precision 2                             | such as 2%
            PostSend --precision 1% -f 3                       | one or the other
            PostSend --time-budget 5                           | 90s
            PostSend -bm sample -bs 2                          | -opi
            PostSend --baseline ~/nowhere                      | nowhere
            PostSend --strict                                  | --baseline
            PostSend -rff ~/nowhere/r.csv                      | nowhere/r.csv
            PostSend -rff ~/run/results.json                   | run folder
            PostSend --device builtin --rdma-cm                | no rdma_cm
            PostSend --mtu 1500                                | 1024, 2048 or 4096
            PostSend --sl 16                                   | from 0 to 15
            PostSend --tclass 256                              | from 0 to 255
            PostSend --device builtin --tclass 106             | --gid-index
            PostSend --device builtin --pkey-index 1           | from [0 (0xffff)]
            SendLatency --device builtin --comp-vectors 0,999  | vector 999
            NativeCall --device builtin -prof port             | no counters
            NativeCall --device builtin -prof acm:socket=~/no  | cannot connect
            NativeCall --jvm-variant odd=-XX:+NoSuchFlag       | NoSuchFlag
            """)
    void aRunIsRefused(String arguments, String words) {
        assertThat(refused(arguments + " --out ~/run")).contains(words);
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aResumedRunTakesNoNewOptions() {
        assertThat(refused("--resume ~/run -f 2")).contains("--peer");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void anEarlierRunIsNeverOverwritten() throws IOException {
        Path results = Files.writeString(folder.resolve("results.json"), "precious");
        assertThat(refused("NativeCall --out ~")).contains("--out");
        assertThat(results).hasContent("precious");
    }

    @Test
    void aJdkThatIsTooOldIsNamed() throws IOException {
        Path java = Files.writeString(folder.resolve("java16"), """
                #!/bin/sh
                printf '    java.specification.version = 16\\n    java.version = 16.0.2\\n'
                """);
        assertThat(java.toFile().setExecutable(true)).isTrue();
        InProcess run = InProcess.start(
                "PostPoll --jdk", System.getProperty("java.home"), "--jdk", java, "--out", folder.resolve("run"));
        assertThat(run.exits(2).err()).contains("java16", "16.0.2", "17 or later");
        assertThat(folder.resolve("run")).doesNotExist();
    }

    @Test
    void aPortInUseIsNamed() throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.ofLiteral("127.0.0.1"))) {
            assertThat(refused("server --device builtin --bind 127.0.0.1 --port " + taken.getLocalPort()))
                    .contains("port " + taken.getLocalPort(), "in use", "--port");
        }
    }

    private String refused(String arguments) {
        String[] words = arguments.split(" ");
        Object[] rest = Stream.of(words)
                .skip(1)
                .map(word -> word.replace("~", folder.toString()))
                .toArray();
        InProcess command = InProcess.start(words[0], rest).exits(2);
        assertThat(command.out()).isEmpty();
        return command.err();
    }
}
