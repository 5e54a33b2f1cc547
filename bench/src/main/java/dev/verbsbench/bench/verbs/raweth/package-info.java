/** The states of the raw Ethernet benchmarks, and the loops that create and destroy steering rules. None of them needs a peer. */
@NullMarked
package dev.verbsbench.bench.verbs.raweth;

import org.jspecify.annotations.NullMarked;
