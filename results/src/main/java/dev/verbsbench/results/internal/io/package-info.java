/** Writes files so that a reader sees the old content or the new, never a part. A failed write leaves nothing behind. */
@NullMarked
package dev.verbsbench.results.internal.io;

import org.jspecify.annotations.NullMarked;
