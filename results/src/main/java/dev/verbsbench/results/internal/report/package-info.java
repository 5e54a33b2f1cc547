/**
 * Lays out runs, their comparison and their history as one self-contained HTML page. It only arranges figures: every
 * statistic comes from the packages that also write the CSV files.
 */
@NullMarked
package dev.verbsbench.results.internal.report;

import org.jspecify.annotations.NullMarked;
