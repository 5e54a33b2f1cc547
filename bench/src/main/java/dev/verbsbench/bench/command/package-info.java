/** Options and usage checks that the launcher's commands and the tools share. */
@NullMarked
package dev.verbsbench.bench.command;

import org.jspecify.annotations.NullMarked;
