package dev.verbsbench.bench.launcher.plan;

import dev.verbsbench.bench.host.Cpus;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The CPUs that threads are pinned to, one each; a thread past the end of its list is not pinned.
 *
 * @param benchmark for the benchmark's threads
 * @param peer for the connections of a peer that the run starts itself
 */
public record Placement(List<Integer> benchmark, List<Integer> peer) {
    private static final String NONE = "none";

    /** Without a list, separate cores near the device are taken, if there are enough for every thread. */
    public static Placement of(
            @Nullable String cpus, @Nullable String peerCpus, String device, int threads, boolean ownPeer) {
        List<Integer> ours = chosen(cpus);
        List<Integer> theirs = ownPeer ? chosen(peerCpus) : List.of();
        List<Integer> free = new ArrayList<>(Cpus.separateCores(Cpus.near(device).stream()
                .filter(cpu -> !ours.contains(cpu) && !theirs.contains(cpu))
                .toList()));
        boolean placeOurs = cpus == null;
        boolean placeTheirs = ownPeer && peerCpus == null && !NONE.equals(cpus);
        if (free.size() < (placeOurs ? threads : 0) + (placeTheirs ? threads : 0)) {
            return new Placement(ours, theirs);
        }
        return new Placement(
                placeOurs ? List.copyOf(free.subList(0, threads)) : ours,
                placeTheirs
                        ? free.stream()
                                .skip(placeOurs ? threads : 0)
                                .limit(threads)
                                .toList()
                        : theirs);
    }

    /** A server takes cores from the other end than a client, in case the two share a host. */
    public static List<Integer> ofServer(@Nullable String cpus, String device) {
        if (cpus != null) {
            return chosen(cpus);
        }
        List<Integer> cores = Cpus.separateCores(Cpus.near(device));
        return cores.subList((cores.size() + 1) / 2, cores.size());
    }

    private static List<Integer> chosen(@Nullable String list) {
        return list == null || list.equals(NONE) ? List.of() : Cpus.parseAllowed(list);
    }
}
