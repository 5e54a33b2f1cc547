/**
 * The Java bindings and their timed loops. Each binding gets a copy of this package from a class loader of its own, so
 * that bindings in one fork share no type profile and no compiled loop.
 */
@NullMarked
package dev.verbsbench.bench.binding.loops;

import org.jspecify.annotations.NullMarked;
