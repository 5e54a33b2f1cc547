package dev.verbsbench.bench.fork;

import dev.verbsbench.fixtures.internal.peer.Service;

/** The peer's side of a benchmark that has a protocol of its own. {@link ServerServices} finds it by ServiceLoader. */
public interface PeerService {
    /** What the benchmark asks the server for. */
    String name();

    Service service();
}
