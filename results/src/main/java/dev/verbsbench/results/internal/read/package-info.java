/** Turns run folders and JMH's result formats into the model. Formats are recognised by content, and what cannot be read with certainty is refused with the file, the place and the cause. */
@NullMarked
package dev.verbsbench.results.internal.read;

import org.jspecify.annotations.NullMarked;
