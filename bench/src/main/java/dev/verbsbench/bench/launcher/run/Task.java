package dev.verbsbench.bench.launcher.run;

import dev.verbsbench.bench.launcher.plan.Jvm;
import dev.verbsbench.bench.launcher.plan.PlannedRow;

/**
 * One row that is still to be measured on one JVM.
 *
 * @param row the row
 * @param ops its operations per invocation
 * @param jvm the JVM
 */
record Task(PlannedRow row, int ops, Jvm jvm) {}
