package dev.verbsbench.bindings;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * A native object with one owner. Using it after {@link #close}, or closing it while something made from it is still
 * open, throws {@link IllegalStateException}.
 *
 * <p>A resource may pass between threads, but as in C it must not be closed while another thread is using it.
 */
public abstract sealed class Resource implements AutoCloseable
        permits Device,
                ProtectionDomain,
                HostMemory,
                DeviceMemory,
                AddressHandle,
                FlowRule,
                WorkQueue,
                IndirectionTable,
                HashQueuePair,
                MulticastMembership,
                SharedReceiveQueue,
                MemoryRegion,
                CompletionChannel,
                CompletionQueue,
                EventChannel,
                ConnectionId,
                StreamSocket,
                QueuePair,
                RequestList {
    /** Guards the lists of parents and children. It is never held across a native call, which may block. */
    private static final Object OWNERSHIP_LOCK = new Object();

    /** Held while closing, so that a second close waits for the first. */
    private final Object closing = new Object();

    private final List<Resource> parents;
    private final List<Resource> children = new ArrayList<>();
    private long handle;

    @SuppressWarnings("this-escape")
    Resource(long handle, List<Resource> parents) {
        this.handle = handle;
        this.parents = new ArrayList<>(parents);
        synchronized (OWNERSHIP_LOCK) {
            parents.forEach(parent -> parent.children.add(this));
        }
    }

    /** The pointer to the C object, for calls that this API does not wrap. It is valid until {@link #close}. */
    public long nativeHandle() {
        long open = handle;
        if (open == 0) {
            throw closed();
        }
        return open;
    }

    /** Whether this has not been closed yet. */
    public final boolean isOpen() {
        return handle != 0;
    }

    /** Frees the native object. Closing twice does nothing. */
    @Override
    public final void close() {
        synchronized (closing) {
            if (handle == 0) {
                return;
            }
            synchronized (OWNERSHIP_LOCK) {
                requireNoChildren("close");
            }
            destroy(handle);
            synchronized (OWNERSHIP_LOCK) {
                handle = 0;
                parents.forEach(parent -> parent.children.remove(this));
            }
        }
    }

    /** Keeps {@code parent} from being closed before this. */
    final void dependOn(Resource parent) {
        if (!parents.contains(parent)) {
            synchronized (OWNERSHIP_LOCK) {
                parents.add(parent);
                parent.children.add(this);
            }
        }
    }

    /** Applies a function to the children, none of which can be closed meanwhile. */
    final <T> T withChildren(Function<List<Resource>, T> function) {
        synchronized (OWNERSHIP_LOCK) {
            return function.apply(children);
        }
    }

    abstract void destroy(long open);

    final void requireOpen() {
        if (handle == 0) {
            throw closed();
        }
    }

    final void requireNoChildren(String action) {
        if (!children.isEmpty()) {
            throw new IllegalStateException(
                    "cannot " + action + " this " + getClass().getSimpleName() + ": close its "
                            + children.getLast().getClass().getSimpleName() + " first");
        }
    }

    private IllegalStateException closed() {
        return new IllegalStateException("this " + getClass().getSimpleName() + " is closed");
    }
}
