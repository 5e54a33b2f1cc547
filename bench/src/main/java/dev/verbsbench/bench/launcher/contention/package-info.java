/** Lets the commands that use one device notice each other. It keeps none of them from running. */
@NullMarked
package dev.verbsbench.bench.launcher.contention;

import org.jspecify.annotations.NullMarked;
