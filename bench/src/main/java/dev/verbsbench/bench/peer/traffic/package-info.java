/**
 * Round trips and streams of any verb between a client and its peer. This package builds the work requests of both ends
 * and checks what arrived; the timed loops are a binding's.
 */
@NullMarked
package dev.verbsbench.bench.peer.traffic;

import org.jspecify.annotations.NullMarked;
