/** The loops of the latency and bandwidth benchmarks, in each binding that has them. The peer runs the same loops. */
@NullMarked
package dev.verbsbench.bench.verbs.traffic;

import org.jspecify.annotations.NullMarked;
