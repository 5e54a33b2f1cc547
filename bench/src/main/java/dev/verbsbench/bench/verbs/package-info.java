/**
 * The benchmarks, one file each. Their names and parameters are public contract; the classes are for JMH to call.
 *
 * <p>A benchmark's state extends {@code Workload}, whose {@code @State} gives each thread its own. It returns an {@code Invocation}, whose middle step is timed. The benchmark method runs that step,
 * and pairing runs the same one through C.
 */
@NullMarked
package dev.verbsbench.bench.verbs;

import org.jspecify.annotations.NullMarked;
