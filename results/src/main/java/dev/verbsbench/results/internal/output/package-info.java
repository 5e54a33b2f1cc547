/** Renders summaries, comparisons and histories for terminals, spreadsheets, pull requests and other tools. Names, parameters and labels stay text in every format. */
@NullMarked
package dev.verbsbench.results.internal.output;

import org.jspecify.annotations.NullMarked;
