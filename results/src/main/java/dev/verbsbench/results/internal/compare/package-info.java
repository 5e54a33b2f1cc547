/** Pairs the rows of two runs, or of two JDKs in one run, and gives each pair a verdict. It also decides whether the gate passes. */
@NullMarked
package dev.verbsbench.results.internal.compare;

import org.jspecify.annotations.NullMarked;
