package dev.verbsbench.bench.internal.run;

import dev.verbsbench.bench.internal.plan.Jvm;
import dev.verbsbench.bench.internal.plan.Row;

/**
 * One row that is still to be measured on one JVM.
 *
 * @param row the row
 * @param ops its operations per invocation
 * @param jvm the JVM
 */
record Task(Row row, int ops, Jvm jvm) {}
