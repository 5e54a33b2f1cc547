/** The ways to call a verb, one class each, found by ServiceLoader. They share their loops, so only the calls differ. */
@NullMarked
package dev.verbsbench.bench.binding;

import org.jspecify.annotations.NullMarked;
