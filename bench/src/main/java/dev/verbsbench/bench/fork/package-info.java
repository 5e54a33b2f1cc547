/** What runs inside a fork around the benchmarks: their settings, threads and peer, and the phase that pairs them with C. */
@NullMarked
package dev.verbsbench.bench.fork;

import org.jspecify.annotations.NullMarked;
