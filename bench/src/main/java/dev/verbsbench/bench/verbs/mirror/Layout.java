package dev.verbsbench.bench.verbs.mirror;

import dev.verbsbench.fixtures.internal.control.Message;
import dev.verbsbench.fixtures.internal.host.HostFacts;
import dev.verbsbench.fixtures.internal.link.Shape;
import java.util.Map;
import java.util.Optional;

/**
 * What a server offers.
 *
 * @param size bytes in the region, or in each element of a ring
 * @param ring the ring's elements, or 0 for a plain region
 * @param pushMillis the time between pushes to the ring, or 0 for none
 * @param reallocMillis the time between moves to new memory, or 0 for none
 */
public record Layout(long size, long ring, long pushMillis, long reallocMillis) {
    public static final long MAX_RING = 1 << 20;
    public static final long MAX_MILLIS = 86_400_000;

    /** Why a region cannot be had on this host, if it cannot. A reallocation holds two for a moment. */
    public Optional<String> unmet(int copies) {
        if (size > Shape.MAX_SIZE || length() > Shape.MAX_SIZE) {
            return Optional.of("a mirrored region holds at most " + Shape.MAX_SIZE + " bytes");
        }
        return HostFacts.cannotLock(length(), reallocMillis > 0 ? 2L * copies : copies);
    }

    public long length() {
        return ring == 0 ? size : new Ring(size, ring).length();
    }

    void writeTo(Map<String, String> fields) {
        fields.put("size", String.valueOf(size));
        fields.put("ring", String.valueOf(ring));
        fields.put("pushMillis", String.valueOf(pushMillis));
        fields.put("reallocMillis", String.valueOf(reallocMillis));
    }

    static Layout readFrom(Message request) {
        return new Layout(
                request.number("size", 1, Shape.MAX_SIZE),
                request.number("ring", 0, MAX_RING),
                request.number("pushMillis", 0, MAX_MILLIS),
                request.number("reallocMillis", 0, MAX_MILLIS));
    }
}
