package dev.verbsbench.bindings;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;

/**
 * The call site of one verb. A device hands out its function pointers only at run time, yet a downcall is
 * cheapest when its target is a constant: the compiler then drops the checks of the target's segment and scope. So the
 * site links a handle for each function pointer that it sees, guarded by a comparison. Most programs have one.
 */
@SuppressWarnings("restricted")
final class VerbSite extends MutableCallSite {
    private static final MethodHandle LINK;
    private static final MethodHandle SAME;

    static {
        try {
            MethodHandles.Lookup lookup = MethodHandles.lookup();
            LINK = lookup.findVirtual(VerbSite.class, "link", MethodType.methodType(MethodHandle.class, long.class));
            SAME = lookup.findStatic(
                    VerbSite.class, "same", MethodType.methodType(boolean.class, long.class, long.class));
        } catch (ReflectiveOperationException e) {
            throw new ExceptionInInitializerError(e);
        }
    }

    private final FunctionDescriptor descriptor;
    private final Linker.Option[] options;

    private VerbSite(FunctionDescriptor descriptor, Linker.Option... options) {
        super(descriptor.toMethodType().insertParameterTypes(0, long.class));
        this.descriptor = descriptor;
        this.options = options;
        setTarget(MethodHandles.foldArguments(MethodHandles.exactInvoker(type()), LINK.bindTo(this)));
    }

    /** A handle that takes the function's address and then its arguments. It must be kept in a constant. */
    static MethodHandle invoker(FunctionDescriptor descriptor, Linker.Option... options) {
        return new VerbSite(descriptor, options).dynamicInvoker();
    }

    synchronized MethodHandle link(long function) {
        MethodHandle call = MethodHandles.dropArguments(
                Linker.nativeLinker().downcallHandle(MemorySegment.ofAddress(function), descriptor, options),
                0,
                long.class);
        setTarget(MethodHandles.guardWithTest(MethodHandles.insertArguments(SAME, 0, function), call, getTarget()));
        return call;
    }

    static boolean same(long linked, long function) {
        return linked == function;
    }
}
