/** Lines many runs up as one series per benchmark. It finds the steps and jumps in each series. */
@NullMarked
package dev.verbsbench.results.internal.history;

import org.jspecify.annotations.NullMarked;
