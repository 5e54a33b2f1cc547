package dev.verbsbench.bindings;

import dev.verbsbench.bindings.generated.ibv_device_attr;
import dev.verbsbench.bindings.generated.ibv_device_attr_ex;
import java.lang.foreign.MemorySegment;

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

    /** The mask at which completion timestamps wrap; 0 when the device has none. */
    public long timestampMask() {
        return ibv_device_attr_ex.completion_timestamp_mask(extended);
    }

    /** The frequency of the timestamp clock in kHz; 0 when the device does not say. */
    public long clockKhz() {
        return ibv_device_attr_ex.hca_core_clock(extended);
    }
}
