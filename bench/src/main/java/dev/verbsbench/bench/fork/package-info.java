/** What runs inside a fork around the benchmarks: their settings, their threads and the phase that pairs them with C. */
@NullMarked
package dev.verbsbench.bench.fork;

import org.jspecify.annotations.NullMarked;
