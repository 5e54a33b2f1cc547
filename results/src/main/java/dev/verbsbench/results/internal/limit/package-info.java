/** Fixed limits on bandwidth, message rate and latency, and whether rows meet them. Unlike a comparison, a limit needs no earlier run. */
@NullMarked
package dev.verbsbench.results.internal.limit;

import org.jspecify.annotations.NullMarked;
