package dev.verbsbench.bindings;

import java.util.Set;

/**
 * The limits of a device's receive-side scaling, for raw packets with a Toeplitz hash.
 *
 * @param maxWorkQueues the most {@link WorkQueue}s
 * @param maxTableSize the most entries of an {@link IndirectionTable}
 * @param fields what the device can hash
 */
public record RssCapabilities(int maxWorkQueues, int maxTableSize, Set<HashField> fields) {
    /** Copies the set. */
    public RssCapabilities {
        fields = Set.copyOf(fields);
    }
}
