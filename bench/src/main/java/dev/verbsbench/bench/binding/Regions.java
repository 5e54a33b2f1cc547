package dev.verbsbench.bench.binding;

import dev.verbsbench.bindings.Access;
import dev.verbsbench.bindings.HostMemory;
import dev.verbsbench.bindings.ProtectionDomain;
import dev.verbsbench.bindings.VerbsException;
import dev.verbsbench.bindings.generated.Rdma;
import dev.verbsbench.fixtures.Owner;

/**
 * Equal parts of one allocation, each starting on a page of its own.
 *
 * @param owner closes what a binding makes for them
 * @param domain where they are registered
 * @param memory the allocation
 * @param size bytes in a part
 * @param stride bytes from the start of one part to the next, kept so that no timed loop computes it
 * @param count the number of parts
 * @param onDemand whether they are paged on demand, and not pinned
 */
public record Regions(
        Owner owner, ProtectionDomain domain, HostMemory memory, long size, long stride, int count, boolean onDemand) {
    public static final long PAGE = 4096;

    public static Regions allocate(Owner owner, ProtectionDomain domain, long size, int count, boolean onDemand) {
        long stride = stride(size);
        return new Regions(
                owner, domain, owner.own(HostMemory.allocate(stride * count)), size, stride, count, onDemand);
    }

    public static Access[] access(boolean onDemand) {
        return onDemand ? new Access[] {Access.LOCAL_WRITE, Access.ON_DEMAND} : new Access[] {Access.LOCAL_WRITE};
    }

    public int accessFlags() {
        return Rdma.IBV_ACCESS_LOCAL_WRITE() | (onDemand ? Rdma.IBV_ACCESS_ON_DEMAND() : 0);
    }

    /** A page between parts keeps the kernel from merging their mappings, which would make neighbours cost differently. */
    public static long stride(long size) {
        return (Math.ceilDiv(size, PAGE) + 1) * PAGE;
    }

    public long offset(int index) {
        return index * stride;
    }

    public long start(int index) {
        return memory.bufferAddress() + offset(index);
    }

    /** The address of a verb in the library that the device belongs to. */
    public long function(String name) {
        return domain.device().verbs().function(name).address();
    }

    public VerbsException failure(String call, int errno) {
        return new VerbsException(
                call, errno, count + " regions of " + size + " bytes; check the limit that `ulimit -l` shows");
    }

    /** Generated code finds its functions in the libraries of its own class loader, which a binding's copy does not share. */
    @SuppressWarnings("restricted")
    public void loadLibraryForGeneratedCode() {
        System.load(domain.device().verbs().path().toString());
    }
}
