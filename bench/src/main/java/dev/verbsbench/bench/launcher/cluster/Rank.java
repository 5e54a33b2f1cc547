package dev.verbsbench.bench.launcher.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.verbsbench.bench.host.HostFacts;
import dev.verbsbench.results.BadInputException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/**
 * This process's place in a job of two or more.
 *
 * @param index from 0, which leads
 * @param size how many ranks there are
 * @param job a name that all of them work out alike, and that differs between jobs as far as the launcher tells
 */
record Rank(int index, int size, String job) {
    private record Launcher(String rank, String size, List<String> job) {}

    /**
     * The innermost launcher comes first: an mpirun inside an allocation starts its daemons with srun, whose variables
     * the ranks inherit. Slurm gives a batch script a rank and a task count too, but no step.
     */
    private static final List<Launcher> LAUNCHERS = List.of(
            new Launcher(
                    "OMPI_COMM_WORLD_RANK",
                    "OMPI_COMM_WORLD_SIZE",
                    List.of("PMIX_NAMESPACE", "OMPI_MCA_ess_base_jobid", "SLURM_JOB_ID")),
            new Launcher("PMI_RANK", "PMI_SIZE", List.of("PMI_JOBID", "SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID")),
            new Launcher("SLURM_PROCID", "SLURM_STEP_NUM_TASKS", List.of("SLURM_JOB_ID", "SLURM_STEP_ID")));

    /** This process's; empty outside a job, in a job of one, and in the shell of an {@code srun --pty}. */
    static Optional<Rank> here() {
        return of(System.getenv(), isCommandInTerminal());
    }

    /**
     * The other tasks of an {@code srun --pty} run no jar. Steps that are started from its shell inherit its variables,
     * but not its terminal.
     */
    static Optional<Rank> of(Map<String, String> environment, boolean commandInTerminal) {
        boolean inShell = commandInTerminal && environment.containsKey("SLURM_PTY_PORT");
        return LAUNCHERS.stream()
                .filter(launcher ->
                        environment.containsKey(launcher.rank()) && environment.containsKey(launcher.size()))
                .filter(launcher -> !(launcher.rank().startsWith("PMI") && isPmiFromSlurm(environment)))
                .findFirst()
                .filter(launcher -> !(inShell && launcher.rank().startsWith("SLURM")))
                .map(launcher -> read(launcher, environment))
                .filter(rank -> rank.size() > 1);
    }

    /**
     * Slurm's PMI plugins only repeat its own variables, and what they set may be left over from an outer step. MPICH's and
     * Intel's mpiexec keep Slurm's job id, but give a local rank.
     */
    private static boolean isPmiFromSlurm(Map<String, String> environment) {
        String job = environment.getOrDefault("PMI_JOBID", "").replaceFirst("\\..*", "");
        return job.equals(environment.get("SLURM_JOB_ID"))
                && environment.containsKey("SLURM_STEP_NUM_TASKS")
                && !environment.containsKey("MPI_LOCALRANKID");
    }

    /** Whether this process has a controlling terminal, and is not itself the task that Slurm started. */
    private static boolean isCommandInTerminal() {
        // After the name in brackets: state, parent, group, session, terminal.
        boolean terminal = HostFacts.read("/proc/self/stat")
                .map(stat -> stat.substring(stat.lastIndexOf(')') + 1).strip().split(" ", -1))
                .filter(fields -> fields.length > 4 && !fields[4].equals("0"))
                .isPresent();
        return terminal && !Long.toString(ProcessHandle.current().pid()).equals(System.getenv("SLURM_TASK_PID"));
    }

    private static Rank read(Launcher launcher, Map<String, String> environment) {
        String index = environment.getOrDefault(launcher.rank(), "");
        String size = environment.getOrDefault(launcher.size(), "");
        if (!index.matches("\\d{1,6}")
                || !size.matches("\\d{1,6}")
                || Integer.parseInt(index) >= Integer.parseInt(size)) {
            throw new BadInputException(launcher.rank() + " is '" + index + "' and " + launcher.size() + " is '" + size
                    + "', which is no rank of a job; unset them, or pass --no-ranks");
        }
        List<String> names = launcher.job().stream()
                .map(name -> environment.getOrDefault(name, ""))
                .toList();
        return new Rank(
                Integer.parseInt(index),
                Integer.parseInt(size),
                UUID.nameUUIDFromBytes((size + names).getBytes(UTF_8)).toString());
    }
}
