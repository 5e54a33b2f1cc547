package dev.verbsbench.bench.launcher.cluster;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.verbsbench.bench.launcher.run.EnvironmentFile;
import dev.verbsbench.results.RunFolder;
import dev.verbsbench.results.internal.model.Pair;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The environment.json of a gathered run folder: the ranks, the pairs, and how far each has come. */
final class JobEnvironment {
    private static final Duration POLL_INTERVAL = Duration.ofMillis(50);

    private final Path folder;
    private final ObjectNode environment;
    private final Map<Pair, ObjectNode> entries = new HashMap<>();
    private boolean ended;

    JobEnvironment(Path folder, @Nullable String label, List<RankInfo> members, List<List<Pair>> rounds) {
        this.folder = folder;
        this.environment = EnvironmentFile.begin(label);
        ArrayNode ranks = environment.putArray("ranks");
        members.forEach(member -> ranks.addObject().put("rank", member.rank()).put("host", member.host()));
        ArrayNode pairs = environment.putArray("pairs");
        for (int round = 0; round < rounds.size(); round++) {
            for (Pair pair : rounds.get(round)) {
                entries.put(
                        pair,
                        pairs.addObject()
                                .put("client", pair.client())
                                .put("server", pair.server())
                                .put("round", round + 1)
                                .put("status", "waiting"));
            }
        }
    }

    /** False once the job has been told to end. */
    synchronized boolean begin(List<Pair> round) {
        if (!ended) {
            round.forEach(pair -> entry(pair).put("status", "running"));
            save();
        }
        return !ended;
    }

    /** Takes why the pair failed, or an empty text. */
    synchronized void finished(Pair pair, String reason) {
        if (!ended) {
            entry(pair).put("status", reason.isEmpty() ? "complete" : "failed");
            if (!reason.isEmpty()) {
                entry(pair).put("reason", reason);
            }
            save();
        }
    }

    /** The last save. Later ones do nothing, so that an interrupted job stays marked. */
    synchronized void end(String status) {
        if (!ended) {
            markEnded(status);
            RunFolder.open(folder).writeDerivedFiles();
        }
    }

    /** The pairs under way have had the same signal, and get that long to save their finished rows before all are gathered. */
    synchronized void interrupt(Duration timeout) {
        if (ended) {
            return;
        }
        List<Pair> running = entries.keySet().stream()
                .filter(pair -> entry(pair).path("status").asText().equals("running"))
                .toList();
        running.forEach(pair -> entry(pair).put("status", "interrupted"));
        markEnded("interrupted");
        long end = System.nanoTime() + timeout.toNanos();
        while (running.stream().anyMatch(this::isWriting) && System.nanoTime() - end < 0) {
            LockSupport.parkNanos(POLL_INTERVAL.toNanos());
        }
        RunFolder.open(folder).writeDerivedFiles();
    }

    private boolean isWriting(Pair pair) {
        try {
            return new ObjectMapper()
                    .readTree(folder.resolve(pair.folder())
                            .resolve(EnvironmentFile.NAME)
                            .toFile())
                    .path("status")
                    .asText()
                    .equals("running");
        } catch (IOException notBegun) {
            return false;
        }
    }

    private void markEnded(String status) {
        ended = true;
        EnvironmentFile.end(environment, status);
        save();
    }

    synchronized void writeReport() {
        if (!ended) {
            RunFolder.open(folder).writeDerivedFiles();
        }
    }

    private ObjectNode entry(Pair pair) {
        return Objects.requireNonNull(entries.get(pair));
    }

    private void save() {
        EnvironmentFile.write(folder, environment);
    }
}
