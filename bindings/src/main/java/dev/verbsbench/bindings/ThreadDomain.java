package dev.verbsbench.bindings;

import dev.verbsbench.bindings.generated.ibv_parent_domain_init_attr;
import dev.verbsbench.bindings.generated.ibv_td_init_attr;
import dev.verbsbench.bindings.generated.verbs_context;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** An {@code ibv_td} in its parent domain. On mlx5 it gives a queue pair a doorbell register that no other uses. */
final class ThreadDomain {
    private final Device device;
    private final long td;
    private final long parent;

    ThreadDomain(ProtectionDomain domain) {
        device = domain.device();
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment attributes = ibv_parent_domain_init_attr.allocate(arena);
            ibv_parent_domain_init_attr.pd(attributes, MemorySegment.ofAddress(domain.nativeHandle()));
            td = allocate("ibv_alloc_td", verbs_context.alloc_td$offset(), ibv_td_init_attr.allocate(arena));
            ibv_parent_domain_init_attr.td(attributes, MemorySegment.ofAddress(td));
            try {
                parent = allocate("ibv_alloc_parent_domain", verbs_context.alloc_parent_domain$offset(), attributes);
            } catch (VerbsException e) {
                freeThreadDomain();
                throw e;
            }
        }
    }

    private long allocate(String call, long slot, MemorySegment attributes) {
        MemorySegment function = device.requireExtension(call, slot, device.name());
        return Verbs.create(call, function, device.name(), device.nativeHandle(), attributes.address());
    }

    /** The {@code ibv_pd} to create the queue pair in. It takes the memory regions of the plain domain. */
    long parentDomain() {
        return parent;
    }

    void free() {
        device.verbs().check("ibv_dealloc_pd", device.name(), parent);
        freeThreadDomain();
    }

    private void freeThreadDomain() {
        String call = "ibv_dealloc_td";
        MemorySegment function = device.requireExtension(call, verbs_context.dealloc_td$offset(), device.name());
        Verbs.check(call, function, device.name(), td);
    }
}
