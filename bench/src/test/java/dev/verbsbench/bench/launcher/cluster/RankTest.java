package dev.verbsbench.bench.launcher.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.verbsbench.results.BadInputException;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RankTest {
    private static final String STEP = "SLURM_JOB_ID=7 SLURM_STEP_NUM_TASKS=4 ";

    private static Map<String, String> environment(String variables) {
        return Stream.of(variables.split(" ", -1))
                .map(variable -> variable.split("=", -1))
                .collect(Collectors.toMap(parts -> parts[0], parts -> parts[1]));
    }

    private static Optional<Rank> rank(String variables) {
        return Rank.of(environment(variables), false);
    }

    private static String place(String variables) {
        return rank(variables).map(rank -> rank.index() + "/" + rank.size()).orElse("ordinary");
    }

    @Test
    void theInnermostLauncherGivesTheRank() {
        assertThat(place(STEP + "SLURM_PROCID=3")).isEqualTo("3/4");
        assertThat(place(STEP + "SLURM_PROCID=3 PMI_RANK=1 PMI_SIZE=2")).isEqualTo("1/2");
        assertThat(place(STEP + "SLURM_PROCID=3 OMPI_COMM_WORLD_RANK=5 OMPI_COMM_WORLD_SIZE=8"))
                .isEqualTo("5/8");
        assertThat(place(STEP + "SLURM_PROCID=3 OMPI_COMM_WORLD_RANK=0 OMPI_COMM_WORLD_SIZE=1"))
                .isEqualTo("ordinary");
    }

    @Test
    void aBatchScriptALoneTaskAndAnInteractiveShellAreOrdinaryRuns() {
        assertThat(place("SLURM_JOB_ID=7 SLURM_PROCID=0 SLURM_NTASKS=4")).isEqualTo("ordinary");
        assertThat(place("SLURM_PROCID=0 SLURM_NTASKS=4 SLURM_STEP_NUM_TASKS=1"))
                .isEqualTo("ordinary");
        assertThat(Rank.of(environment(STEP + "SLURM_PROCID=0 SLURM_PTY_PORT=4000"), true))
                .isEmpty();
    }

    @Test
    void aStepThatIsStartedFromAnInteractiveShellHasRanks() {
        assertThat(place(STEP + "SLURM_PROCID=1 SLURM_PTY_PORT=4000")).isEqualTo("1/4");
    }

    @Test
    void slurmsPmiPluginMakesNoRankOfACommandInAnInteractiveShell() {
        String shell = STEP + "SLURM_PTY_PORT=4000 PMI_JOBID=7.0 PMI_RANK=0 PMI_SIZE=4 SLURM_PROCID=";
        assertThat(Rank.of(environment(shell + "0"), true)).isEmpty();
        assertThat(Rank.of(environment(shell + "0 MPI_LOCALRANKID=0"), true))
                .as("mpiexec from that shell")
                .isPresent();
        assertThat(place(shell + "2")).as("srun --mpi=none from that shell").isEqualTo("2/4");
    }

    @Test
    void theClassPathThatOpenMpiMakesOfAnArgumentIsUndone() {
        Map<String, String> mpirun = environment("OMPI_COMM_WORLD_RANK=0 OMPI_MCA_initial_wdir=/link");
        assertThat(OpenMpi.asTyped(new String[] {"--cpu", "/link:2:/lib/mpi.jar", "/link:x"}, mpirun, "/real"))
                .containsExactly("--cpu", "2", "/link:x");
        assertThat(OpenMpi.asTyped(new String[] {"tcp", "/real:--baseline"}, mpirun, "/real"))
                .containsExactly("tcp", "--baseline");
        assertThat(OpenMpi.asTyped(new String[] {"tcp", "/real:x"}, Map.of(), "/real"))
                .containsExactly("tcp", "/real:x");
    }

    @Test
    void ranksOfOneStepShareTheJobsName() {
        String first =
                rank(STEP + "SLURM_STEP_ID=0 SLURM_PROCID=0").orElseThrow().job();
        assertThat(rank(STEP + "SLURM_STEP_ID=0 SLURM_PROCID=1").orElseThrow().job())
                .isEqualTo(first);
        assertThat(rank(STEP + "SLURM_STEP_ID=1 SLURM_PROCID=0").orElseThrow().job())
                .isNotEqualTo(first);
    }

    @Test
    void nonsenseIsRefusedWithTheWayOut() {
        for (String variables : new String[] {"PMI_RANK=2 PMI_SIZE=2", "PMI_RANK=x PMI_SIZE=2"}) {
            assertThatThrownBy(() -> rank(variables))
                    .isInstanceOf(BadInputException.class)
                    .hasMessageContainingAll("PMI_RANK", "--no-ranks");
        }
    }
}
