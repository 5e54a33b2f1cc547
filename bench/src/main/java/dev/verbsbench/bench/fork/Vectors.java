package dev.verbsbench.bench.fork;

import java.util.List;
import java.util.stream.IntStream;

/**
 * The completion vectors that each side hands round robin to the queues of its threads.
 *
 * @param client this side's
 * @param server the peer's
 */
public record Vectors(List<Integer> client, List<Integer> server) {
    public static final Vectors DEFAULT = new Vectors(List.of(0), List.of(0));

    /** A side that a settings file leaves out arrives as null. */
    public Vectors {
        client = client == null || client.isEmpty() ? List.of(0) : client;
        server = server == null || server.isEmpty() ? List.of(0) : server;
    }

    /** The vectors that the first {@code queues} queues get. */
    static List<Integer> handedOut(List<Integer> list, int queues) {
        return IntStream.range(0, queues)
                .mapToObj(queue -> list.get(queue % list.size()))
                .toList();
    }
}
