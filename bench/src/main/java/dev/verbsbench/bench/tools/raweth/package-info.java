/** The raw-eth command, after perftest's raw_ethernet_bw. It builds frames, steers them to raw packet queue pairs and counts them. */
@NullMarked
package dev.verbsbench.bench.tools.raweth;

import org.jspecify.annotations.NullMarked;
