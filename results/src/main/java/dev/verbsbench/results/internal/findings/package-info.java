/** Says in sentences what a run's rows show. It goes by parameters and naming conventions, never by a benchmark's or binding's name. */
@NullMarked
package dev.verbsbench.results.internal.findings;

import org.jspecify.annotations.NullMarked;
