package dev.verbsbench.bench.peer.mirror;

import dev.verbsbench.bench.host.HostFacts;
import dev.verbsbench.bench.peer.Shape;
import dev.verbsbench.fixtures.Message;
import dev.verbsbench.fixtures.Request;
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

    /** What asks the ordinary server for this region. */
    public Request request() {
        return MirrorQueuePair.QUEUES
                .with(Request.Feature.RELAXED_ORDERING)
                .withResponder(MirrorResponder.NAME)
                .withSetting("size", String.valueOf(size))
                .withSetting("ring", String.valueOf(ring))
                .withSetting("pushMillis", String.valueOf(pushMillis))
                .withSetting("reallocMillis", String.valueOf(reallocMillis));
    }

    static Layout readFrom(Request request) {
        Message settings = request.settings();
        return new Layout(
                settings.number("size", 1, Shape.MAX_SIZE),
                settings.number("ring", 0, MAX_RING),
                settings.number("pushMillis", 0, MAX_MILLIS),
                settings.number("reallocMillis", 0, MAX_MILLIS));
    }
}
