package dev.verbsbench.bindings;

import dev.verbsbench.bindings.generated.ibv_ah_attr;
import dev.verbsbench.bindings.generated.ibv_global_route;
import java.lang.foreign.MemorySegment;

/**
 * How the fabric treats the packets of a {@link Route}.
 *
 * @param serviceLevel from 0 to 15
 * @param hopLimit from 0 to 255; it applies only to a route with a GID
 * @param trafficClass from 0 to 255; it too needs a GID
 */
public record Routing(int serviceLevel, int hopLimit, int trafficClass) {
    /** Service level 0, and enough hops for a routed network. */
    public static final Routing DEFAULT = new Routing(0, 64);

    /** Refuses values that the packet headers cannot hold. */
    public Routing {
        if (serviceLevel >>> 4 != 0 || hopLimit >>> 8 != 0 || trafficClass >>> 8 != 0) {
            throw new IllegalArgumentException("service level " + serviceLevel + " must fit 4 bits, and hop limit "
                    + hopLimit + " and traffic class " + trafficClass + " 8");
        }
    }

    /** With traffic class 0. */
    public Routing(int serviceLevel, int hopLimit) {
        this(serviceLevel, hopLimit, 0);
    }

    /** What an {@code ibv_ah_attr} holds. */
    static Routing of(MemorySegment path) {
        int serviceLevel = ibv_ah_attr.sl(path) & 0xf;
        MemorySegment global = ibv_ah_attr.grh(path);
        return ibv_ah_attr.is_global(path) == 0
                ? new Routing(serviceLevel, 0)
                : new Routing(
                        serviceLevel,
                        Byte.toUnsignedInt(ibv_global_route.hop_limit(global)),
                        Byte.toUnsignedInt(ibv_global_route.traffic_class(global)));
    }

    /** Fills a zeroed {@code ibv_ah_attr}. */
    void describe(Route route, MemorySegment path) {
        ibv_ah_attr.dlid(path, (short) route.lid());
        ibv_ah_attr.sl(path, (byte) serviceLevel);
        ibv_ah_attr.port_num(path, (byte) route.port());
        Gid gid = route.gid();
        if (gid != null) {
            ibv_ah_attr.is_global(path, (byte) 1);
            MemorySegment global = ibv_ah_attr.grh(path);
            ibv_global_route.dgid(global).copyFrom(MemorySegment.ofArray(gid.toBytes()));
            ibv_global_route.sgid_index(global, (byte) route.sourceGidIndex());
            ibv_global_route.hop_limit(global, (byte) hopLimit);
            ibv_global_route.traffic_class(global, (byte) trafficClass);
        }
    }
}
