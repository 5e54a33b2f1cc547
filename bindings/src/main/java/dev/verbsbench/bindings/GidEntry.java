package dev.verbsbench.bindings;

/**
 * A filled slot of a port's GID table.
 *
 * @param index the slot
 * @param gid what it holds
 * @param type the protocol that it selects
 */
public record GidEntry(int index, Gid gid, Type type) {
    /** The protocol of a GID. Libraries older than rdma-core 32 do not tell it. */
    public enum Type {
        INFINIBAND,
        ROCE_V1,
        ROCE_V2,
        UNKNOWN
    }

    @Override
    public String toString() {
        return "GID " + index + " (" + gid + ", " + type + ")";
    }
}
