/** The {@code mirror} and {@code mirror serve} commands. Their protocol is that of the mirror benchmarks. */
@NullMarked
package dev.verbsbench.bench.tools.mirror;

import org.jspecify.annotations.NullMarked;
