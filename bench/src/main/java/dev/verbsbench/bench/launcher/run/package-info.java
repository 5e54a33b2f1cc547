/** Carries out a plan, a fork at a time, and keeps the run folder up to date. A failure costs its own row and no other. */
@NullMarked
package dev.verbsbench.bench.launcher.run;

import org.jspecify.annotations.NullMarked;
