/** The mirror commands: a client that times syncs of a region, and a server for KIRO's clients. */
@NullMarked
package dev.verbsbench.bench.tools.mirror;

import org.jspecify.annotations.NullMarked;
