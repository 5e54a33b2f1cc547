package dev.verbsbench.bindings;

import dev.verbsbench.bindings.generated.Rdma;
import dev.verbsbench.bindings.generated.ibv_device_attr;
import dev.verbsbench.bindings.generated.ibv_device_attr_ex;
import dev.verbsbench.bindings.generated.ibv_odp_caps;
import dev.verbsbench.bindings.generated.ibv_rss_caps;
import java.lang.foreign.MemorySegment;
import java.util.Optional;

/** What a device can do, from {@code ibv_query_device_ex}. */
public final class DeviceAttributes {
    private final MemorySegment extended;
    private final MemorySegment basic;

    DeviceAttributes(MemorySegment extended) {
        this.extended = extended;
        this.basic = ibv_device_attr_ex.orig_attr(extended);
    }

    /** The firmware version. */
    public String firmware() {
        return ibv_device_attr.fw_ver(basic).getString(0);
    }

    /** The number of ports, which count from 1. */
    public int ports() {
        return Byte.toUnsignedInt(ibv_device_attr.phys_port_cnt(basic));
    }

    /** The most work requests in one queue. */
    public int maxWorkRequests() {
        return ibv_device_attr.max_qp_wr(basic);
    }

    /** The most entries in one completion queue. */
    public int maxCompletions() {
        return ibv_device_attr.max_cqe(basic);
    }

    /** The largest memory region, in bytes. */
    public long maxRegionSize() {
        long size = ibv_device_attr.max_mr_size(basic);
        return size < 0 ? Long.MAX_VALUE : size;
    }

    /** The most reads and atomics that one queue pair may have under way. */
    public int maxOutgoingReads() {
        return ibv_device_attr.max_qp_init_rd_atom(basic);
    }

    /** The most reads and atomics that one queue pair serves at a time. */
    public int maxIncomingReads() {
        return ibv_device_attr.max_qp_rd_atom(basic);
    }

    /** Whether fetch-add and compare-swap work. */
    public boolean hasAtomics() {
        return ibv_device_attr.atomic_cap(basic) != Rdma.IBV_ATOMIC_NONE();
    }

    /** The most queue pairs. */
    public int maxQueuePairs() {
        return ibv_device_attr.max_qp(basic);
    }

    /** The most receives in one shared receive queue; 0 when the device has no such queues. */
    public int maxSharedReceives() {
        return ibv_device_attr.max_srq(basic) == 0 ? 0 : ibv_device_attr.max_srq_wr(basic);
    }

    /** Whether regions can be registered with {@link Access#ON_DEMAND}. */
    public boolean hasOnDemandPaging() {
        return (ibv_odp_caps.general_caps(paging()) & Rdma.IBV_ODP_SUPPORT()) != 0;
    }

    /** Whether an operation works on on-demand regions over a transport. */
    public boolean hasOnDemandPaging(Transport transport, Operation operation) {
        return pages(transport, operation.pagingFlag());
    }

    /** Whether a queue pair's own receives work on on-demand regions over a transport. */
    public boolean hasOnDemandReceive(Transport transport) {
        return pages(transport, Rdma.IBV_ODP_SUPPORT_RECV());
    }

    /** The same for the receives of a shared receive queue. */
    public boolean hasOnDemandSharedReceive(Transport transport) {
        return pages(transport, Rdma.IBV_ODP_SUPPORT_SRQ_RECV());
    }

    /** Whether {@link ProtectionDomain#registerImplicit} works. */
    public boolean hasImplicitOnDemandPaging() {
        return hasOnDemandPaging() && (ibv_odp_caps.general_caps(paging()) & Rdma.IBV_ODP_SUPPORT_IMPLICIT()) != 0;
    }

    private boolean pages(Transport transport, int flag) {
        MemorySegment transports = ibv_odp_caps.per_transport_caps(paging());
        int flags = switch (transport) {
            case RC -> ibv_odp_caps.per_transport_caps.rc_odp_caps(transports);
            case UC -> ibv_odp_caps.per_transport_caps.uc_odp_caps(transports);
            case UD -> ibv_odp_caps.per_transport_caps.ud_odp_caps(transports);
            case RAW_PACKET -> 0;
        };
        return hasOnDemandPaging() && (flags & flag) != 0;
    }

    private MemorySegment paging() {
        return ibv_device_attr_ex.odp_caps(extended);
    }

    /** The limits of receive-side scaling; empty unless the device has a Toeplitz hash for raw packets. */
    public Optional<RssCapabilities> rss() {
        MemorySegment rss = ibv_device_attr_ex.rss_caps(extended);
        RssCapabilities limits = new RssCapabilities(
                atMostMaxInt(ibv_device_attr_ex.max_wq_type_rq(extended)),
                atMostMaxInt(ibv_rss_caps.max_rwq_indirection_table_size(rss)),
                HashField.in(ibv_rss_caps.rx_hash_fields_mask(rss)));
        boolean usable = (ibv_rss_caps.supported_qpts(rss) & (1 << Transport.RAW_PACKET.type())) != 0
                && (ibv_rss_caps.rx_hash_function(rss) & Rdma.IBV_RX_HASH_FUNC_TOEPLITZ()) != 0
                && limits.maxWorkQueues() > 0
                && limits.maxTableSize() > 0;
        return usable ? Optional.of(limits) : Optional.empty();
    }

    private static int atMostMaxInt(int unsigned) {
        return unsigned < 0 ? Integer.MAX_VALUE : unsigned;
    }

    /** The bytes of {@link DeviceMemory}; 0 when the device has none. */
    public long maxDeviceMemory() {
        return ibv_device_attr_ex.max_dm_size(extended);
    }

    /** The mask at which completion timestamps wrap; 0 when the device has none. */
    public long timestampMask() {
        return ibv_device_attr_ex.completion_timestamp_mask(extended);
    }

    /** The frequency of the timestamp clock in kHz; 0 when the device does not say. */
    public long clockKhz() {
        return ibv_device_attr_ex.hca_core_clock(extended);
    }
}
