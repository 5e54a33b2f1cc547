/** The {@code pingpong} command: either end of ibv_rc_pingpong, written on the public bindings. It shares only the device choice with the benchmarks. */
@NullMarked
package dev.verbsbench.bench.tools.pingpong;

import org.jspecify.annotations.NullMarked;
