/**
 * A region that a server offers and a client keeps a copy of with RDMA reads. Both speak KIRO's control messages, over a
 * queue pair that the TCP fixture or rdma_cm has connected.
 */
@NullMarked
package dev.verbsbench.bench.verbs.mirror;

import org.jspecify.annotations.NullMarked;
