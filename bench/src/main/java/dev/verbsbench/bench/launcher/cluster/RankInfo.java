package dev.verbsbench.bench.launcher.cluster;

import dev.verbsbench.bench.host.HostFacts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * What a rank tells rank 0 about itself.
 *
 * @param rank its rank
 * @param host its host's name
 * @param machine the same for ranks that share CPUs, even in containers with names of their own
 * @param network the same for ranks that reach each other on loopback
 * @param problem why it cannot take part, or empty
 */
record RankInfo(int rank, String host, String machine, String network, String problem) {
    static RankInfo here(int rank, String problem) {
        String host = HostFacts.collect().getOrDefault("host", "localhost");
        String machine = HostFacts.read("/proc/sys/kernel/random/boot_id").orElse(host);
        return new RankInfo(rank, host, machine, machine + " " + namespace(host), problem);
    }

    private static String namespace(String otherwise) {
        try {
            return Files.readSymbolicLink(Path.of("/proc/self/ns/net")).toString();
        } catch (IOException e) {
            return otherwise;
        }
    }

    String name() {
        return "rank " + rank + " on " + host;
    }
}
