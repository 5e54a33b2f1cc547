package dev.verbsbench.bench.jar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.verbsbench.bench.tools.pingpong.Stock;
import dev.verbsbench.bench.tools.raweth.End;
import dev.verbsbench.fixtures.Adapter;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The jar on a host that is not ideal, or not its own. */
class HostIT extends WithJar {
    private static final String ONE_ROW = "PostPoll -p binding=c -p batch=1 -f 0" + Jar.BRIEFLY;

    private static final String HIDE_LIBIBVERBS =
            "for file in $(/sbin/ldconfig -p | sed -n 's/.*libibverbs.so.1 .*=> //p'); do mount --bind /dev/null $file; done;";

    @Test
    void anOrdinaryGermanUserWithLittleLockedMemoryGetsDecimalPoints() throws IOException {
        jar.launcher.addAll(List.of("prlimit", "--memlock=1048576"));
        Faults.dropPrivileges(jar);
        jar.environment.put("LC_ALL", "de_DE.UTF-8");
        // The JDK has the locale even where the C library does not.
        jar.jvmOptions.addAll(List.of("-Duser.language=de", "-Duser.country=DE"));
        Jar.Launch run = jar.start(
                        "PostRecv MrRegistration.register -p binding=ffm -p batch=1 -p size=4194304 -p pages=touched -f 2 --out run"
                                + Jar.BRIEFLY)
                .exits(0);
        assertThat(run.err()).contains("Skipped MrRegistration.register", "ulimit -l");
        assertThat(jar.text("run/jmh.log")).as("JMH itself follows the locale").containsPattern("\\d,\\d{3} ns/op");
        assertThat(Jar.names(jar.json("run/results.json"))).containsExactly("PostRecv.post ffm");
        JsonNode score = jar.json("run/results.json").at("/0/primaryMetric/score");
        assertThat(score.isDouble()).isTrue();
        assertThat(jar.json("run/environment.json").at("/client/foreignLoad").isDouble())
                .isTrue();
        Map<String, String> summary = jar.csv("run/summary.csv").getFirst();
        assertThat(summary.get("mean")).matches("\\d+\\.\\d+");
        assertThat(Double.parseDouble(summary.get("mean"))).isBetween(score.asDouble() * 0.99, score.asDouble() * 1.01);
        assertThat(jar.text("run/overhead.csv"))
                .containsPattern(",\\d+\\.\\d+,")
                .doesNotContainPattern("\"\\d+,\\d+\"");
        assertThat(Files.getAttribute(jar.folder.resolve("run/report.html"), "unix:uid"))
                .isNotEqualTo(0);
    }

    @Test
    void withNoLockedMemoryNothingStarts() throws IOException {
        jar.launcher.addAll(List.of("prlimit", "--memlock=0"));
        Faults.dropPrivileges(jar);
        assertThat(jar.start(ONE_ROW).exits(3).err()).contains("ibv_reg_mr", "ulimit -l");
        assertThat(jar.folder.resolve("runs")).doesNotExist();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            mount -t tmpfs -o size=4k disk runs                      | is full          | --out
            mount --bind runs runs; mount -o remount,bind,ro runs    | is read-only     | --out
            mount -t tmpfs -o size=4k disk tmp                       | is full          | -Djava.io.tmpdir
            mount -t tmpfs -o noexec disk tmp                        | mounted noexec   | -Djava.io.tmpdir
            """)
    void anUnfitFolderIsRefusedBeforeMeasuring(String mount, String cause, String wayOut) throws IOException {
        Files.writeString(Files.createDirectory(jar.folder.resolve("old")).resolve("results.json"), "precious");
        Files.createDirectories(jar.folder.resolve("runs/old"));
        // The earlier run is mounted last, so that the jar sees it and could harm it.
        Faults.withPrivateMounts(
                jar,
                mount + "; mkdir -p runs/old; mount --bind old runs/old; test -w runs/old/results.json; exec \"$@\"");
        assertThat(jar.start(ONE_ROW).exits(2).err()).contains(cause, wayOut).hasLineCount(1);
        assertThat(jar.folder.resolve("old").toFile().list()).containsExactly("results.json");
        assertThat(jar.text("old/results.json")).isEqualTo("precious");
    }

    @Test
    void withoutLibibverbsANicIsRefusedAndTheBuiltInDeviceWorks() throws IOException {
        Faults.withPrivateMounts(
                jar,
                HIDE_LIBIBVERBS + "mount -t tmpfs none /sys/class; mkdir -p /sys/class/infiniband/mlx5_0; exec \"$@\"");
        assertThat(jar.start("PostPoll").exits(2).err()).contains("libibverbs.so.1", "rdma-core");
        jar.start(ONE_ROW).exits(0);
    }

    @Test
    void aSecondRunWithAnotherUserAndTemporaryFolderIsMarkedContended() throws IOException {
        // A peer checks the length of all that it receives, so a message of the other run would fail a row.
        String sends = "PostSend -p signalled=true" + Faults.CONNECTED;
        Jar.Launch first = jar.start(sends + " -p size=64 -f 1 -i 100000 -r 20ms --out first");
        first.await(() -> Faults.iterations(jar, "first") > 0);
        Faults.dropPrivileges(jar);
        jar.jvmOptions.add("-Djava.io.tmpdir=" + jar.folder);
        Jar.Launch second = jar.start(sends + " -p size=100 -f 0 -i 1 -r 1s --out second");
        second.await(() -> Faults.iterations(jar, "second") > 0);
        awaitAWholeIteration(first);
        assertThat(second.exits(0).err()).contains("another run");
        assertThat(Jar.names(jar.json("second/results.json"))).containsExactly("PostSend.post c");
        JsonNode environment = jar.json("second/environment.json");
        assertThat(environment.path("contended").asBoolean()).isTrue();
        assertThat(jar.text("second/report.html")).contains("contended: another run");
        awaitAWholeIteration(first);
        assertThat(first.err()).doesNotContain("FAILED");
    }

    private void awaitAWholeIteration(Jar.Launch first) {
        long begun = Faults.iterations(jar, "first");
        first.await(() -> Faults.iterations(jar, "first") >= begun + 2);
    }

    /** Each command is at some point the only one that another can see. */
    @Test
    void theOtherCommandsContendWhileTheyMeasureButNotWithTheirOwnEnds() throws Exception {
        String warning = "contended";
        Faults.apartFromOtherRuns(jar);
        jar.environment.put("VERBSBENCH_WIRE", End.newWire());
        Jar.Launch pong = jar.start("pingpong -d builtin -e -n 5 --bind 127.0.0.1 -p 0");
        Jar.Launch ping = jar.start("pingpong -d builtin -e -n 5 127.0.0.1 -p " + pong.port());
        assertThat(ping.exits(0).err() + pong.exits(0).err()).doesNotContain(warning);

        Jar.Launch mirror = jar.start("mirror --device builtin --watch --size 64 --time 0.05 --warmup 0");
        mirror.await(() -> !mirror.out().isEmpty());
        assertThat(mirror.err()).doesNotContain(warning);
        Jar.Launch frames = jar.start("raw-eth -d builtin " + End.SERVER + "--run_infinitely -D 0.1");
        mirror.await(() -> mirror.err().contains(warning));
        frames.await(() -> frames.err().contains(warning));
        Faults.killAndSeeChildrenEnd(mirror);

        Map<String, String> preload =
                Map.of("LD_PRELOAD", Adapter.builtinLibrary().toString());
        try (Stock stock = Stock.server(jar.folder, preload, "-e -n 2000000000")) {
            Jar.Launch endless = jar.start("pingpong -d builtin -e -n 2000000000 127.0.0.1 -p " + stock.port());
            endless.await(() -> endless.err().contains(warning));
            frames.process().destroy();
            frames.exits(3);
            jar.start(ONE_ROW + " --out run").exits(0);
        }
        assertThat(jar.json("run/environment.json").path("contended").asBoolean())
                .isTrue();
    }

    @Test
    void anotherUsersServerIsOutOfReachEvenWithItsToken() throws IOException {
        assumeTrue(Faults.isRoot(), "only root can act as two users");
        Jar.Launch server = Faults.server(jar);
        Faults.dropPrivileges(jar);
        assertThat(jar.start("PostRecv --device builtin --peer " + Faults.address(server))
                        .exits(3)
                        .err())
                .contains("one user");
        assertThat(jar.folder.resolve("runs")).doesNotExist();
    }
}
