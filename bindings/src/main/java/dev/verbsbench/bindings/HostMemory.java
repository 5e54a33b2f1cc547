package dev.verbsbench.bindings;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** Page-aligned, zeroed memory that cannot be freed while it is registered. Its pages exist once they are touched. */
@SuppressWarnings("restricted")
public final class HostMemory extends Resource {
    static final int PROT_READ_WRITE = 3;
    static final int MAP_PRIVATE_ANONYMOUS = 0x22;
    static final int MADV_DONTNEED = 4;

    private static final MemorySegment MADVISE = ControlPath.libc("madvise");

    private final ControlPath path = new ControlPath();
    private final Arena arena = Arena.ofShared();
    private final MemorySegment segment;
    private final AtomicInteger registrations = new AtomicInteger();

    private HostMemory(long address, long size) {
        super(address, List.of());
        segment = MemorySegment.ofAddress(address).reinterpret(size, arena, null);
    }

    /** Maps {@code size} bytes. */
    public static HostMemory allocate(long size) {
        ControlPath path = new ControlPath();
        long address = path.call(ControlPath.libc("mmap"), 0, size, PROT_READ_WRITE, MAP_PRIVATE_ANONYMOUS, -1, 0);
        if (address == -1) {
            throw new VerbsException("mmap", path.errno(), size + " bytes");
        }
        return new HostMemory(address, size);
    }

    /** The address of the first byte. */
    public long bufferAddress() {
        return nativeHandle();
    }

    /** The bytes. The segment is valid until {@link #close}. */
    public MemorySegment segment() {
        requireOpen();
        return segment;
    }

    /** Gives the pages back to the kernel, so that the memory is as if newly allocated. None may be registered. */
    public void discard() {
        if (registrations.get() != 0) {
            throw new IllegalStateException("cannot discard this HostMemory: deregister its MemoryRegion first");
        }
        if ((int) path.call(MADVISE, bufferAddress(), segment.byteSize(), MADV_DONTNEED, 0, 0, 0) != 0) {
            throw new VerbsException("madvise", path.errno(), segment.byteSize() + " bytes");
        }
    }

    void countRegistration(int change) {
        registrations.addAndGet(change);
    }

    @Override
    void destroy(long open) {
        arena.close();
        if ((int) path.call(ControlPath.libc("munmap"), open, segment.byteSize()) != 0) {
            throw new VerbsException("munmap", path.errno(), segment.byteSize() + " bytes");
        }
    }
}
