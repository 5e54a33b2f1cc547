/** Facts about this machine, and the little that a run sets on it, such as CPU affinity. It knows nothing of verbs. */
@NullMarked
package dev.verbsbench.bench.host;

import org.jspecify.annotations.NullMarked;
