/** The one table model, and its forms for a terminal, CSV, JSON, Markdown and HTML. It knows nothing about results. */
@NullMarked
package dev.verbsbench.results.internal.table;

import org.jspecify.annotations.NullMarked;
