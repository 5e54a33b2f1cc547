/** The states that several benchmarks share: their common parameters, set-up, checks of the data and needs of a device. */
@NullMarked
package dev.verbsbench.bench.verbs.state;

import org.jspecify.annotations.NullMarked;
