package dev.verbsbench.bindings;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.verbsbench.bindings.generated.ibv_recv_wr;
import dev.verbsbench.bindings.generated.ibv_sge;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Objects;

/**
 * A chain of work requests, built once in native memory and posted as often as wanted, in one call each time. Every
 * request has one buffer in the list's memory region. A list may be changed as soon as a post has returned.
 */
public abstract sealed class RequestList extends Resource permits SendList, ReceiveList {
    private final MemoryRegion region;
    private final MemorySegment block;
    private final int length;
    private final long stride;
    private final long badRequest;

    /** The block holds the requests, then their {@code ibv_sge}s, then {@code bad_wr}. */
    RequestList(MemoryRegion region, int key, MemorySegment block, int length, long stride) {
        super(block.address(), List.of(region));
        this.region = region;
        this.block = block;
        this.length = length;
        this.stride = stride;
        this.badRequest = block.address() + block.byteSize() - Long.BYTES;
        // ibv_send_wr and ibv_recv_wr begin alike, up to num_sge.
        for (int i = 0; i < length; i++) {
            long request = i * stride;
            block.set(
                    JAVA_LONG,
                    request + ibv_recv_wr.next$offset(),
                    i + 1 < length ? block.address() + request + stride : 0);
            block.set(JAVA_LONG, request + ibv_recv_wr.sg_list$offset(), block.address() + sge(i));
            block.set(JAVA_INT, sge(i) + ibv_sge.lkey$offset(), key);
        }
    }

    static MemorySegment allocate(int length, long stride) {
        if (length < 1) {
            throw new IllegalArgumentException("a list needs at least one request, not " + length);
        }
        return Arena.ofAuto().allocate(length * (stride + ibv_sge.sizeof()) + Long.BYTES, 64);
    }

    /** The number of requests. */
    public final int length() {
        return length;
    }

    /** Points a request at {@code size} bytes from {@code offset} in the region. */
    public final void setBuffer(int index, long offset, long size) {
        long request = request(index);
        block.set(JAVA_LONG, sge(index) + ibv_sge.addr$offset(), region.locate(offset, size));
        block.set(JAVA_INT, sge(index) + ibv_sge.length$offset(), (int) size);
        // Some devices read a length of 0 as 2 GiB, so an empty message has no buffer at all.
        block.set(JAVA_INT, request + ibv_recv_wr.num_sge$offset(), size == 0 ? 0 : 1);
    }

    /** Sets the value that the request's completion carries. */
    public final void setId(int index, long id) {
        block.set(JAVA_LONG, request(index) + ibv_recv_wr.wr_id$offset(), id);
    }

    final int getInt(int index, long field) {
        return block.get(JAVA_INT, request(index) + field);
    }

    final void setInt(int index, long field, int value) {
        block.set(JAVA_INT, request(index) + field, value);
    }

    final void setLong(int index, long field, long value) {
        block.set(JAVA_LONG, request(index) + field, value);
    }

    final MemoryRegion region() {
        return region;
    }

    final long badRequest() {
        return badRequest;
    }

    /** Describes the request that the latest post refused. */
    final String refusedRequest() {
        long index = (DataPath.longAt(badRequest) - block.address()) / stride;
        if (index < 0 || index >= length) {
            return length + " requests";
        }
        int size = block.get(JAVA_INT, sge((int) index) + ibv_sge.length$offset());
        return "request " + (index + 1) + " of " + length + ", " + Integer.toUnsignedString(size) + " bytes";
    }

    private long request(int index) {
        requireOpen();
        return Objects.checkIndex(index, length) * stride;
    }

    private long sge(int index) {
        return length * stride + index * ibv_sge.sizeof();
    }

    @Override
    final void destroy(long open) {
        // The block is freed with this object, which its region holds on to until now.
    }
}
