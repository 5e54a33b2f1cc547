/**
 * The benchmarks. Their names and parameters are public contract; the classes are for JMH to call, and only the launcher
 * can set them up.
 */
@NullMarked
package dev.verbsbench.bench.verbs;

import org.jspecify.annotations.NullMarked;
