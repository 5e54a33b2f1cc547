/** Pooling, summaries, intervals and tests. The unit of replication is always the fork, never the iteration. */
@NullMarked
package dev.verbsbench.results.internal.stats;

import org.jspecify.annotations.NullMarked;
