package dev.verbsbench.bindings;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.verbsbench.bindings.generated.Rdma;
import dev.verbsbench.bindings.generated.ibv_alloc_dm_attr;
import dev.verbsbench.bindings.generated.ibv_context;
import dev.verbsbench.bindings.generated.ibv_cq_ex;
import dev.verbsbench.bindings.generated.ibv_cq_init_attr_ex;
import dev.verbsbench.bindings.generated.ibv_device;
import dev.verbsbench.bindings.generated.ibv_device_attr_ex;
import dev.verbsbench.bindings.generated.ibv_gid_entry;
import dev.verbsbench.bindings.generated.ibv_port_attr;
import dev.verbsbench.bindings.generated.verbs_context;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An open device: an {@code ibv_context}. */
public final class Device extends Resource {
    private final Verbs verbs;
    private final String name;
    private final Runnable release;

    Device(Verbs verbs, String name, long context) {
        this(verbs, name, context, () -> verbs.check("ibv_close_device", name, context));
    }

    /** {@code release} closes the context or, if librdmacm owns it, drops the reference. */
    Device(Verbs verbs, String name, long context, Runnable release) {
        super(context, List.of());
        this.verbs = verbs;
        this.name = name;
        this.release = release;
    }

    /** The library that this device came from. */
    public Verbs verbs() {
        return verbs;
    }

    /** The device's name. */
    public String name() {
        return name;
    }

    /** Whether the transport is iWARP, whose queue pairs connect through rdma_cm only. */
    public boolean isIwarp() {
        long device = DataPath.longAt(nativeHandle() + ibv_context.device$offset());
        return DataPath.intAt(device + ibv_device.transport_type$offset()) == Rdma.IBV_TRANSPORT_IWARP();
    }

    /** {@code ibv_query_device_ex}, or {@code ibv_query_device} where the provider has no extended form. */
    public DeviceAttributes attributes() {
        MemorySegment attributes = ibv_device_attr_ex.allocate(Arena.ofAuto());
        int status = extension(verbs_context.query_device_ex$offset())
                .map(query -> (int)
                        new ControlPath().call(query, nativeHandle(), 0, attributes.address(), attributes.byteSize()))
                .orElse(Rdma.EOPNOTSUPP());
        if (status == Rdma.EOPNOTSUPP() || status == Rdma.ENOSYS()) {
            attributes.fill((byte) 0);
            verbs.check("ibv_query_device", name, nativeHandle(), attributes.address());
        } else if (status != 0) {
            throw new VerbsException("ibv_query_device_ex", status, name);
        }
        return new DeviceAttributes(attributes);
    }

    /** {@code ibv_query_port}; ports count from 1. */
    public Port port(int number) {
        String values = name + " port " + number;
        if (number < 1 || number > 255) {
            throw new VerbsException("ibv_query_port", Rdma.EINVAL(), values);
        }
        MemorySegment attributes = ibv_port_attr.allocate(Arena.ofAuto());
        // The exported function is the old form, which leaves newer fields unset.
        MemorySegment query =
                extension(verbs_context.query_port$offset()).orElseGet(() -> verbs.function("ibv_query_port"));
        Verbs.check(
                "ibv_query_port", query, values, nativeHandle(), number, attributes.address(), attributes.byteSize());
        return new Port(number, attributes);
    }

    /** The filled slots of a port's GID table. */
    public List<GidEntry> gids(int port) {
        List<GidEntry> entries = new ArrayList<>();
        int length = port(port).gidTableLength();
        Optional<MemorySegment> typed = verbs.find("_ibv_query_gid_ex");
        ControlPath path = new ControlPath();
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment entry = ibv_gid_entry.allocate(arena);
            for (int index = 0; index < length; index++) {
                String values = name + " port " + port + " index " + index;
                entry.fill((byte) 0);
                GidEntry.Type type = GidEntry.Type.UNKNOWN;
                if (typed.isPresent()) {
                    int status = (int)
                            path.call(typed.get(), nativeHandle(), port, index, entry.address(), 0, entry.byteSize());
                    if (status != 0 && status != Rdma.ENODATA()) {
                        throw new VerbsException("ibv_query_gid_ex", status, values);
                    }
                    type = gidType(ibv_gid_entry.gid_type(entry));
                } else {
                    verbs.check("ibv_query_gid", values, nativeHandle(), port, index, entry.address());
                }
                Gid gid = Gid.of(ibv_gid_entry.gid(entry).toArray(JAVA_BYTE));
                // An unused InfiniBand slot keeps its subnet prefix.
                if (gid.low() != 0) {
                    entries.add(new GidEntry(index, gid, type));
                }
            }
        }
        return List.copyOf(entries);
    }

    /** {@code ibv_query_pkey} for every slot of a port's P_Key table. An empty slot holds 0 or 0x8000. */
    public List<Integer> pkeys(int port) {
        List<Integer> keys = new ArrayList<>();
        int length = port(port).pkeyTableLength();
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment key = arena.allocate(Short.BYTES);
            for (int index = 0; index < length; index++) {
                verbs.check(
                        "ibv_query_pkey",
                        name + " port " + port + " index " + index,
                        nativeHandle(),
                        port,
                        index,
                        key.address());
                keys.add(Byte.toUnsignedInt(key.get(JAVA_BYTE, 0)) << 8 | Byte.toUnsignedInt(key.get(JAVA_BYTE, 1)));
            }
        }
        return List.copyOf(keys);
    }

    private static GidEntry.Type gidType(int type) {
        if (type == Rdma.IBV_GID_TYPE_ROCE_V2()) {
            return GidEntry.Type.ROCE_V2;
        }
        if (type == Rdma.IBV_GID_TYPE_ROCE_V1()) {
            return GidEntry.Type.ROCE_V1;
        }
        return type == Rdma.IBV_GID_TYPE_IB() ? GidEntry.Type.INFINIBAND : GidEntry.Type.UNKNOWN;
    }

    /** {@code ibv_alloc_pd}. */
    public ProtectionDomain allocateProtectionDomain() {
        return new ProtectionDomain(this, verbs.create("ibv_alloc_pd", name, nativeHandle()));
    }

    /** {@code ibv_create_comp_channel}. */
    public CompletionChannel createCompletionChannel() {
        return new CompletionChannel(this, verbs.create("ibv_create_comp_channel", name, nativeHandle()));
    }

    /** The number of completion vectors, which count from 0. */
    public int completionVectors() {
        return DataPath.intAt(nativeHandle() + ibv_context.num_comp_vectors$offset());
    }

    /** {@code ibv_create_cq}, for a queue that is only polled. */
    public CompletionQueue createCompletionQueue(int entries) {
        return createCompletionQueue(entries, 0);
    }

    /** {@link #createCompletionQueue(int)} on a completion vector. */
    public CompletionQueue createCompletionQueue(int entries, int vector) {
        String values = name + ", cqe " + entries + (vector == 0 ? "" : ", vector " + vector);
        long cq = verbs.create("ibv_create_cq", values, nativeHandle(), entries, 0, 0, vector);
        return new CompletionQueue(this, cq, List.of(this));
    }

    /**
     * {@code ibv_create_cq_ex}, with byte lengths and optionally timestamps.
     *
     * @throws VerbsException with EOPNOTSUPP when the device lacks extended queues or timestamps
     */
    public ExtendedCompletionQueue createExtendedCompletionQueue(int entries, boolean timestamps) {
        return createExtendedCompletionQueue(entries, timestamps, null, 0);
    }

    /**
     * A queue for the direct data path, optionally with timestamps.
     *
     * @throws VerbsException when the device's driver is not mlx5, or its CQEs have a layout that is not known
     */
    public DirectCompletionQueue createDirectCompletionQueue(int entries, boolean timestamps) {
        return DirectCompletionQueue.create(this, entries, timestamps);
    }

    ExtendedCompletionQueue createExtendedCompletionQueue(
            int entries, boolean timestamps, @Nullable CompletionChannel channel, int vector) {
        long cq = createCqEx(entries, timestamps, channel, vector);
        return new ExtendedCompletionQueue(
                this, cq, timestamps, channel == null ? List.of(this) : List.of(this, channel));
    }

    /** Returns the {@code ibv_cq_ex}, which the caller must give an owner. */
    long createCqEx(int entries, boolean timestamps, @Nullable CompletionChannel channel, int vector) {
        String values =
                name + ", cqe " + entries + ", timestamps " + timestamps + (vector == 0 ? "" : ", vector " + vector);
        MemorySegment create = requireExtension("ibv_create_cq_ex", verbs_context.create_cq_ex$offset(), values);
        // Without a mask, nobody could tell where the timestamps wrap.
        if (timestamps && attributes().timestampMask() == 0) {
            throw new VerbsException("ibv_create_cq_ex", Rdma.EOPNOTSUPP(), values);
        }
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment init = ibv_cq_init_attr_ex.allocate(arena);
            ibv_cq_init_attr_ex.cqe(init, entries);
            ibv_cq_init_attr_ex.channel(init, MemorySegment.ofAddress(channel == null ? 0 : channel.nativeHandle()));
            ibv_cq_init_attr_ex.comp_vector(init, vector);
            ibv_cq_init_attr_ex.wc_flags(
                    init,
                    Rdma.IBV_WC_EX_WITH_BYTE_LEN() | (timestamps ? Rdma.IBV_WC_EX_WITH_COMPLETION_TIMESTAMP() : 0));
            long cq = Verbs.create("ibv_create_cq_ex", create, values, nativeHandle(), init.address());
            // A provider may accept the flag and leave the reader unset.
            if (timestamps && DataPath.longAt(cq + ibv_cq_ex.read_completion_ts$offset()) == 0) {
                verbs.check("ibv_destroy_cq", name, cq);
                throw new VerbsException("ibv_create_cq_ex", Rdma.EOPNOTSUPP(), values);
            }
            return cq;
        }
    }

    /** Whether a completion queue with timestamps can be created. It tries, since the attributes do not promise that. */
    public boolean hasCompletionTimestamps() {
        try {
            createExtendedCompletionQueue(1, true).close();
            return true;
        } catch (VerbsException e) {
            // A lack of locked memory, say, is no lack of timestamps, and is reported when a queue is needed.
            return !List.of(Rdma.EOPNOTSUPP(), Rdma.ENOSYS(), Rdma.EINVAL()).contains(e.errno());
        }
    }

    /** {@code ibv_create_rwq_ind_table}. The number of entries is a power of two, and a queue may fill several. */
    public IndirectionTable createIndirectionTable(List<WorkQueue> entries) {
        return IndirectionTable.create(this, List.copyOf(entries));
    }

    /** {@code ibv_alloc_dm}, up to {@link DeviceAttributes#maxDeviceMemory}. */
    public DeviceMemory allocateDeviceMemory(long size) {
        String values = name + ", " + size + " bytes";
        MemorySegment allocate = requireExtension("ibv_alloc_dm", verbs_context.alloc_dm$offset(), values);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment init = ibv_alloc_dm_attr.allocate(arena);
            ibv_alloc_dm_attr.length(init, size);
            return new DeviceMemory(
                    this, Verbs.create("ibv_alloc_dm", allocate, values, nativeHandle(), init.address()), size);
        }
    }

    /** A slot of {@code verbs_context}. If it is empty, {@code call} fails with EOPNOTSUPP, as the inline function does. */
    MemorySegment requireExtension(String call, long offset, String values) {
        return extension(offset).orElseThrow(() -> new VerbsException(call, Rdma.EOPNOTSUPP(), values));
    }

    /** A slot of {@code ibv_context.ops}. */
    long operation(long offset) {
        return DataPath.longAt(nativeHandle() + ibv_context.ops$offset() + offset);
    }

    /** A slot of {@code verbs_context}, which ends with the context and grows at its front. */
    private Optional<MemorySegment> extension(long offset) {
        if (DataPath.longAt(nativeHandle() + ibv_context.abi_compat$offset()) != -1) {
            return Optional.empty();
        }
        long start = nativeHandle() - verbs_context.context$offset();
        if (DataPath.longAt(start + verbs_context.sz$offset()) < verbs_context.sizeof() - offset) {
            return Optional.empty();
        }
        return Optional.of(DataPath.functionAt(start + offset)).filter(function -> function.address() != 0);
    }

    @Override
    void destroy(long open) {
        release.run();
    }
}
