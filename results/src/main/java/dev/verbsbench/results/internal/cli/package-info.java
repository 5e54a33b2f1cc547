/** The result commands, for picocli. They print through their command's writers and return the exit status. */
@NullMarked
package dev.verbsbench.results.internal.cli;

import org.jspecify.annotations.NullMarked;
