package dev.verbsbench.bindings;

import org.jspecify.annotations.Nullable;

/**
 * The path from a local port to another queue pair.
 *
 * @param port the local port
 * @param mtu the path MTU in bytes, a power of two from 256 to 4096
 * @param lid the peer's LID; 0 on Ethernet
 * @param queuePair the peer's queue pair number
 * @param psn the first packet sequence number that the peer sends
 * @param gid the peer's GID, or null to address it by LID alone
 * @param sourceGidIndex the local GID table slot to send from, when there is a GID
 */
public record Route(
        int port,
        int mtu,
        int lid,
        int queuePair,
        int psn,
        @Nullable Gid gid,
        int sourceGidIndex) {
    /** Refuses values that the C structs would silently cut. */
    public Route {
        if (Integer.bitCount(mtu) != 1 || mtu < 256 || mtu > 4096) {
            throw new IllegalArgumentException("the MTU must be 256, 512, 1024, 2048 or 4096, not " + mtu);
        }
        if (port >>> 8 != 0
                || sourceGidIndex >>> 8 != 0
                || lid >>> 16 != 0
                || queuePair >>> 24 != 0
                || psn >>> 24 != 0) {
            throw new IllegalArgumentException("port " + port + " and GID index " + sourceGidIndex
                    + " must fit 8 bits, LID " + lid + " 16, and QPN " + queuePair + " and PSN " + psn + " 24");
        }
    }
}
