/** Reads JMH results and turns them into summaries, comparisons and reports. It knows nothing of RDMA. */
@NullMarked
package dev.verbsbench.results;

import org.jspecify.annotations.NullMarked;
