package dev.verbsbench.bench.olderjdk;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** Stands in for {@code Linker}, for functions of up to six integers or pointers. On x86-64 each has a register. */
public final class StandInLinker {
    private static final int REGISTERS = 6;
    private static final MethodHandle CALL;
    private static final MethodHandle ADDRESS_OF;

    static {
        try {
            MethodHandles.Lookup lookup = MethodHandles.lookup();
            CALL = lookup.findStatic(
                    NativeCalls.class,
                    "call",
                    MethodType.methodType(long.class, Collections.nCopies(2 + REGISTERS, long.class)));
            ADDRESS_OF = lookup.findVirtual(StandInSegment.class, "address", MethodType.methodType(long.class));
        } catch (ReflectiveOperationException e) {
            throw new ExceptionInInitializerError(e);
        }
    }

    /** Stands in for {@code Linker.Option}. */
    public record Option(boolean capturesErrno) {
        public static Option captureCallState(String... names) {
            return new Option(true);
        }

        public static StandInLayout captureStateLayout() {
            return StandInLayout.structLayout(StandInLayout.JAVA_INT.withName("errno"));
        }

        /** A hint, which JNI cannot take. */
        public static Option critical(boolean allowHeapAccess) {
            return new Option(false);
        }
    }

    /** Stands in for {@code FunctionDescriptor}. */
    public record Descriptor(MethodType toMethodType) {
        public static Descriptor of(StandInLayout result, StandInLayout... arguments) {
            return new Descriptor(ofVoid(arguments).toMethodType.changeReturnType(result.carrier()));
        }

        public static Descriptor ofVoid(StandInLayout... arguments) {
            return new Descriptor(MethodType.methodType(
                    void.class, Stream.of(arguments).map(StandInLayout::carrier).toArray(Class<?>[]::new)));
        }
    }

    private StandInLinker() {}

    public static StandInLinker nativeLinker() {
        return new StandInLinker();
    }

    public StandInLookup defaultLookup() {
        return StandInLookup.in(NativeCalls.DEFAULT_LIBRARIES);
    }

    public MethodHandle downcallHandle(StandInSegment function, Descriptor descriptor, Option... options) {
        return downcallHandle(descriptor, options).bindTo(function);
    }

    /** The handle takes the function, then the segment for errno if that is captured, and then the arguments. */
    public MethodHandle downcallHandle(Descriptor descriptor, Option... options) {
        MethodType type = descriptor.toMethodType();
        int count = type.parameterCount();
        if (count > REGISTERS
                || !List.of(void.class, int.class, long.class).contains(type.returnType())
                || type.parameterList().contains(float.class)
                || type.parameterList().contains(double.class)) {
            throw new UnsupportedOperationException("a C function of type " + type + " needs JDK 22 or later");
        }
        MethodHandle call = MethodHandles.insertArguments(
                CALL, 2 + count, Collections.nCopies(REGISTERS - count, 0L).toArray());
        if (Stream.of(options).anyMatch(Option::capturesErrno)) {
            type = type.insertParameterTypes(0, StandInSegment.class);
        } else {
            call = MethodHandles.insertArguments(call, 1, 0L);
        }
        type = type.insertParameterTypes(0, StandInSegment.class);
        for (int i = 0; i < type.parameterCount(); i++) {
            if (type.parameterType(i) == StandInSegment.class) {
                call = MethodHandles.filterArguments(call, i, ADDRESS_OF);
            }
        }
        return MethodHandles.explicitCastArguments(call, type);
    }
}
