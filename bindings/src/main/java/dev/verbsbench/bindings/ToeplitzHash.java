package dev.verbsbench.bindings;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.verbsbench.bindings.generated.Rdma;
import dev.verbsbench.bindings.generated.ibv_rx_hash_conf;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.HexFormat;
import java.util.Set;

/** The fields and the key of a {@link HashQueuePair}'s hash: an {@code ibv_rx_hash_conf}. */
public final class ToeplitzHash {
    private static final int KEY_BYTES = 40;

    /** The key of Microsoft's RSS verification suite. */
    private static final String DEFAULT_KEY =
            "6d5a56da255b0ec24167253d43a38fb0d0ca2bcbae7b30b477cb2da38030f20c6a42b73bbeac01fa";

    private final Set<HashField> fields;
    private final byte[] key;

    private ToeplitzHash(Set<HashField> fields, byte[] key) {
        this.fields = fields;
        this.key = key;
    }

    /**
     * Hashes these fields with the key of Microsoft's RSS verification suite. mlx5 refuses IPv4 together with IPv6, and
     * TCP together with UDP: give each its own queue pair, on the same table.
     */
    public static ToeplitzHash of(Set<HashField> fields) {
        return new ToeplitzHash(Set.copyOf(fields), HexFormat.of().parseHex(DEFAULT_KEY));
    }

    /** The same fields, with another key of 40 bytes. */
    public ToeplitzHash withKey(byte[] other) {
        if (other.length != KEY_BYTES) {
            throw new IllegalArgumentException("a Toeplitz key has " + KEY_BYTES + " bytes, not " + other.length);
        }
        return new ToeplitzHash(fields, other.clone());
    }

    /** The fields that are hashed. */
    public Set<HashField> fields() {
        return fields;
    }

    /** A copy of the key. */
    public byte[] key() {
        return key.clone();
    }

    void describe(MemorySegment configuration, Arena arena) {
        ibv_rx_hash_conf.rx_hash_function(configuration, (byte) Rdma.IBV_RX_HASH_FUNC_TOEPLITZ());
        ibv_rx_hash_conf.rx_hash_key_len(configuration, (byte) key.length);
        ibv_rx_hash_conf.rx_hash_key(configuration, arena.allocateFrom(JAVA_BYTE, key));
        ibv_rx_hash_conf.rx_hash_fields_mask(configuration, HashField.mask(fields));
    }

    @Override
    public String toString() {
        return "Toeplitz hash of " + fields.stream().sorted().toList();
    }
}
