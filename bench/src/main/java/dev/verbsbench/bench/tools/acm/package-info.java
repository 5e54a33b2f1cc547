/** The {@code acm} command, which prints ibacm's counters. */
@NullMarked
package dev.verbsbench.bench.tools.acm;

import org.jspecify.annotations.NullMarked;
