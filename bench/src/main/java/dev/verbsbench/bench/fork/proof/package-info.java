/** The proof that a user's binding does the work of its verbs. It runs before any timing, in a JVM of its own. */
@NullMarked
package dev.verbsbench.bench.fork.proof;

import org.jspecify.annotations.NullMarked;
