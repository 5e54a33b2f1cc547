package dev.verbsbench.bindings;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.verbsbench.bindings.generated.ibv_rwq_ind_table_init_attr;
import dev.verbsbench.bindings.generated.verbs_context;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.Stream;

/** An {@code ibv_rwq_ind_table}. The low bits of a frame's hash are the index of the entry whose queue gets the frame. */
public final class IndirectionTable extends Resource {
    private final Device device;
    private final int size;

    private IndirectionTable(long table, Device device, List<WorkQueue> entries) {
        super(
                table,
                Stream.<Resource>concat(Stream.of(device), entries.stream().distinct())
                        .toList());
        this.device = device;
        this.size = entries.size();
    }

    static IndirectionTable create(Device device, List<WorkQueue> entries) {
        if (Integer.bitCount(entries.size()) != 1) {
            throw new IllegalArgumentException("the size of an indirection table is a power of two, not "
                    + entries.size() + "; a work queue may fill several entries");
        }
        if (!entries.stream().allMatch(queue -> queue.device().equals(device))) {
            throw new IllegalArgumentException("the work queues must come from the same Device as their table");
        }
        String call = "ibv_create_rwq_ind_table";
        int most = device.attributes().rss().map(RssCapabilities::maxTableSize).orElse(0);
        // libibverbs builds the command on the stack before anything checks its size.
        if (entries.size() > most) {
            throw new IllegalArgumentException("an indirection table of " + device.name() + " has at most " + most
                    + " entries, not " + entries.size());
        }
        String values = device.name() + ", " + entries.size() + " entries";
        MemorySegment create = device.requireExtension(call, verbs_context.create_rwq_ind_table$offset(), values);
        try (Arena arena = Arena.ofConfined()) {
            long[] handles = entries.stream().mapToLong(WorkQueue::nativeHandle).toArray();
            MemorySegment init = ibv_rwq_ind_table_init_attr.allocate(arena);
            ibv_rwq_ind_table_init_attr.log_ind_tbl_size(init, Integer.numberOfTrailingZeros(handles.length));
            ibv_rwq_ind_table_init_attr.ind_tbl(init, arena.allocateFrom(JAVA_LONG, handles));
            return new IndirectionTable(
                    Verbs.create(call, create, values, device.nativeHandle(), init.address()), device, entries);
        }
    }

    Device device() {
        return device;
    }

    /** The number of entries. */
    public int size() {
        return size;
    }

    @Override
    void destroy(long open) {
        String call = "ibv_destroy_rwq_ind_table";
        MemorySegment destroy =
                device.requireExtension(call, verbs_context.destroy_rwq_ind_table$offset(), device.name());
        Verbs.check(call, destroy, device.name(), open);
    }
}
