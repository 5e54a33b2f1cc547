/** Turns options into a plan: which rows run, on which JVMs, and which are skipped. Bad usage ends here, before anything runs. */
@NullMarked
package dev.verbsbench.bench.launcher.plan;

import org.jspecify.annotations.NullMarked;
