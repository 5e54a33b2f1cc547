/** What the launcher, forks and tools all need as processes: exit statuses, signals, and detecting one another. */
@NullMarked
package dev.verbsbench.bench.process;

import org.jspecify.annotations.NullMarked;
