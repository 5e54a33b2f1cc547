/** What was measured, whatever file it came from: runs, rows, metrics, forks and the environment. Here and in every package that builds on it, a number that was not measured is NaN and a text that is not known is empty. */
@NullMarked
package dev.verbsbench.results.internal.model;

import org.jspecify.annotations.NullMarked;
