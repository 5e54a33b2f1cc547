/**
 * A region that a server offers and a client keeps a copy of with RDMA reads. Both speak KIRO's control messages, over a
 * connection to the ordinary server or, as KIRO does, over rdma_cm alone.
 */
@NullMarked
package dev.verbsbench.bench.peer.mirror;

import org.jspecify.annotations.NullMarked;
