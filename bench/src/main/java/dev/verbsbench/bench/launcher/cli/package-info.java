/** The command line. Results go to standard output, progress and errors to standard error. */
@NullMarked
package dev.verbsbench.bench.launcher.cli;

import org.jspecify.annotations.NullMarked;
