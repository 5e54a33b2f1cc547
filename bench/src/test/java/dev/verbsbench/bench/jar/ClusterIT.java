package dev.verbsbench.bench.jar;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The jar under Open MPI's mpirun, on this host alone. */
class ClusterIT extends WithJar {
    private static final String ROW = "WriteBandwidth.oneWay -p binding=ffm -p size=4096 --no-pairing" + Jar.BRIEFLY;

    private Jar.Launch mpirun(int ranks, String words) throws IOException {
        // mpirun itself listens on every address, so it gets a network that has only loopback.
        jar.launcher.addAll(
                List.of("unshare", "--map-root-user", "--net", "sh", "-ec", "ip link set lo up; exec \"$@\"", "sh"));
        jar.launcher.addAll(List.of(("mpirun --oversubscribe --allow-run-as-root --mca plm isolated"
                        + " --mca oob_tcp_if_include lo --host localhost -n " + ranks)
                .split(" ", -1)));
        jar.environment.put("TMPDIR", jar.folder.resolve("tmp").toString());
        Jar.Launch launch = jar.start(words);
        jar.launcher.clear();
        return launch;
    }

    /** One rank, started as a PMI launcher would. */
    private Jar.Launch rank(int index, String words) throws IOException {
        jar.environment.putAll(Map.of("PMI_RANK", Integer.toString(index), "PMI_SIZE", "2"));
        return jar.start(words);
    }

    private List<Path> rendezvousFiles() throws IOException {
        try (Stream<Path> files = Files.walk(jar.folder)) {
            return files.filter(file -> file.toString().contains("/.ranks-")).toList();
        }
    }

    @Test
    void fourRanksYieldOneRunFolderWithTheMap() throws IOException {
        Jar.Launch job = mpirun(4, ROW + " -f 1 --min-bandwidth 1Mbit/s").exits(0);

        String[] runs = jar.folder.resolve("runs").toFile().list();
        assertThat(runs).hasSize(1);
        String run = "runs/" + runs[0];
        assertThat(rendezvousFiles()).isEmpty();
        assertThat(jar.json(run + "/environment.json").findValuesAsText("round"))
                .containsExactly("1", "2");
        assertThat(jar.csv(run + "/summary.csv").stream()
                        .filter(row -> row.get("metric").equals("bandwidth"))
                        .map(row -> row.get("client_rank") + "-" + row.get("server_rank")))
                .containsExactly("0-2", "1-3");
        assertThat(jar.text(run + "/report.html")).contains("<h2>Host-by-host map</h2>", "(rank 3)</th>");
        assertThat(job.out()).containsOnlyOnce("(2 met");
    }

    @Test
    void twoRanksYieldAnOrdinaryRunFolderAndTheGatesStatus() throws IOException {
        // mpirun takes "tcp" for java's -cp, and rewrites the argument after it.
        Jar.Launch job = mpirun(2, ROW + " -f 0 --out run --label tcp --min-bandwidth 1000000Gbit/s")
                .exits(1);

        assertThat(job.out()).contains("FAILED", "missed");
        assertThat(rendezvousFiles()).isEmpty();
        assertThat(jar.json("run/environment.json").has("pairs")).isFalse();
        assertThat(jar.json("run/results.json")).hasSize(1);
        assertThat(jar.csv("run/summary.csv").getFirst()).doesNotContainKey("client_rank");
    }

    @Test
    void ranksWithoutACommonLoopbackReachEachOther() throws IOException {
        jar.launcher.addAll(List.of("unshare", "--map-root-user", "--net", "--uts", "--mount", "bash"));
        jar.launcher.add(Path.of("src/test/sh/two-networks.sh").toAbsolutePath().toString());

        jar.start(ROW + " -f 0 --pairs all --out run").exits(0);

        assertThat(jar.json("run/environment.json").path("pairs").findValuesAsText("status"))
                .containsExactly("complete", "complete", "complete");
    }

    @Test
    void aCpuThatAServerLacksIsBadUsageAndUsesUpNoFolder() throws IOException {
        Jar.Launch follower = rank(1, ROW + " --out run --peer-cpu 4000");

        assertThat(rank(0, ROW + " --out run --peer-cpu 4000").exits(2).err()).contains("rank 1 on", "4000");
        follower.exits(0);
        assertThat(jar.folder.resolve("run")).isEmptyDirectory();
    }

    @Test
    void withoutASharedFolderEveryRankSaysSo() throws IOException {
        jar.environment.put("VERBSBENCH_TIMEOUT", "3");
        for (Jar.Launch each : List.of(rank(0, ROW + " --out here"), rank(1, ROW + " --out there"))) {
            assertThat(each.exits(3).err()).contains("no shared folder", "--no-ranks");
        }
        assertThat(rendezvousFiles()).isEmpty();
    }

    @Test
    void aSignalRemovesTheRendezvousFiles() throws IOException {
        Jar.Launch leader = rank(0, ROW + " --out run");
        Path run = jar.folder.resolve("run");
        leader.await(() -> Files.isDirectory(run) && run.toFile().list().length > 0);
        leader.process().destroy();

        assertThat(leader.status()).isEqualTo(143);
        assertThat(run).isEmptyDirectory();
    }

    @Test
    void noRanksMakesAnIndependentCopy() throws IOException {
        rank(1, ROW + " -f 0 --out run --no-ranks").exits(0);
        assertThat(jar.json("run/results.json")).hasSize(1);
    }
}
