/** The headers of raw Ethernet frames, for the raw Ethernet benchmarks and the {@code raw-eth} tool. */
@NullMarked
package dev.verbsbench.bench.verbs.raweth;

import org.jspecify.annotations.NullMarked;
