/**
 * An owning Java API for libibverbs, starting at {@link dev.verbsbench.bindings.Verbs}. Its data path allocates
 * nothing and needs no native code beyond the verbs library itself.
 */
@NullMarked
package dev.verbsbench.bindings;

import org.jspecify.annotations.NullMarked;
