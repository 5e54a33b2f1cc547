/**
 * The states of the benchmarks of librdmacm: connection set-up, and rsockets beside TCP.
 * They run through the ffm binding alone.
 */
@NullMarked
package dev.verbsbench.bench.verbs.cm;

import org.jspecify.annotations.NullMarked;
