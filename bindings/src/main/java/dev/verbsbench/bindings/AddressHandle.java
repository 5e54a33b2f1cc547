package dev.verbsbench.bindings;

import java.util.List;

/** An {@code ibv_ah}: the port that a datagram goes to. Keep it open until the sends that name it have completed. */
public final class AddressHandle extends Resource {
    private final ProtectionDomain domain;

    AddressHandle(ProtectionDomain domain, long ah) {
        super(ah, List.of(domain));
        this.domain = domain;
    }

    /** The handle, for a request in the domain {@code user}. A provider would misread another domain's handle. */
    long handleFor(ProtectionDomain user, int queuePair) {
        if (!user.equals(domain)) {
            throw new IllegalArgumentException("this AddressHandle belongs to another ProtectionDomain");
        }
        if (queuePair >>> 24 != 0) {
            throw new IllegalArgumentException("QPN " + queuePair + " must fit 24 bits");
        }
        return nativeHandle();
    }

    @Override
    void destroy(long open) {
        domain.device().verbs().check("ibv_destroy_ah", domain.device().name(), open);
    }
}
