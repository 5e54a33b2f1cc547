/**
 * Runs under srun or mpirun, where each copy of the jar takes its role from its rank. The ranks find each other through files in the
 * output folder, and rank 0 then tells the others over TCP when to serve and when to measure.
 */
@NullMarked
package dev.verbsbench.bench.launcher.cluster;

import org.jspecify.annotations.NullMarked;
