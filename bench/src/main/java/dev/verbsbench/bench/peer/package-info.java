/**
 * What a benchmark and its peer do with a connection, with both ends side by side. This package has the way to a peer and
 * the link that the benchmarks of single verbs use. Nothing in it is timed.
 */
@NullMarked
package dev.verbsbench.bench.peer;

import org.jspecify.annotations.NullMarked;
