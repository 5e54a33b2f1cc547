package dev.verbsbench.bench.launcher.cluster;

import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Undoes what Open MPI's mpirun does to the arguments of a program named {@code java}. It takes the first that contains
 * "cp", as {@code --cpu} and {@code tcp} do, for the class path option, and adds the working directory and its own jars
 * to the next.
 */
public final class OpenMpi {
    private OpenMpi() {}

    /** The arguments as the user typed them. */
    public static String[] asTyped(String[] args, Map<String, String> environment, String workingDirectory) {
        String[] typed = args.clone();
        if (!environment.containsKey("OMPI_COMM_WORLD_RANK")) {
            return typed;
        }
        // mpirun may know the directory by another name than this host's JVM.
        String[] prefixes = Stream.of(
                        environment.get("OMPI_MCA_initial_wdir"), environment.get("PWD"), workingDirectory)
                .filter(Objects::nonNull)
                .map(directory -> directory + ":")
                .toArray(String[]::new);
        for (int i = 0; i < typed.length; i++) {
            for (String prefix : prefixes) {
                if (typed[i].startsWith(prefix)) {
                    typed[i] = typed[i].substring(prefix.length()).replaceFirst("(:/[^:]*/(mpi|shmem)\\.jar)+$", "");
                    return typed;
                }
            }
        }
        return typed;
    }
}
