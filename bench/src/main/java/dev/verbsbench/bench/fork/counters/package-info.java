/**
 * Counters that others keep: ibacm's and the port's. They are read for the {@code acm} command, for two JMH profilers
 * and for a run's warning about errors.
 */
@NullMarked
package dev.verbsbench.bench.fork.counters;

import org.jspecify.annotations.NullMarked;
