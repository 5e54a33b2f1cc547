/** The six ways to reach a verb, behind one set of loops. Only the step from Java to the verb differs between them. */
@NullMarked
package dev.verbsbench.bench.binding;

import org.jspecify.annotations.NullMarked;
