/** What the raw Ethernet benchmarks and the raw-eth tool share: frame headers, and queue pairs for raw packets. */
@NullMarked
package dev.verbsbench.bench.ethernet;

import org.jspecify.annotations.NullMarked;
