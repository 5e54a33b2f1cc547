/**
 * Measures a plan. {@code RunOptions} give the plan, {@code Preflight} checks the device and the peer, {@code Rounds} runs
 * the forks, and {@code RunFolderWriter} saves them; {@code BenchmarkRun} takes these steps in order. A failure costs its own
 * row and no other.
 */
@NullMarked
package dev.verbsbench.bench.launcher.run;

import org.jspecify.annotations.NullMarked;
