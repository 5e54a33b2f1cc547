package dev.verbsbench.bench.olderjdk;

import dev.verbsbench.fixtures.BundledLibrary;
import java.nio.charset.StandardCharsets;

/** Finds and calls C functions through JNI; olderjdk/calls.c is the other half. */
@SuppressWarnings("restricted")
final class NativeCalls {
    /** {@code RTLD_DEFAULT}: the libraries that the process started with. */
    static final long DEFAULT_LIBRARIES = 0;

    static {
        // Only one class loader may load a library, and the twins' belongs to that of the JNI binding.
        System.load(BundledLibrary.unpack("libverbsbench-older-jdk").toString());
    }

    private NativeCalls() {}

    /** Stores errno at {@code errnoAt}, unless that is 0. */
    static native long call(long function, long errnoAt, long a, long b, long c, long d, long e, long f);

    private static native long dlsym(long library, byte[] name);

    /** The symbol's address, or 0. */
    static long find(long library, String name) {
        return dlsym(library, (name + "\0").getBytes(StandardCharsets.UTF_8));
    }

    static long libc(String function, long a, long b) {
        return call(find(DEFAULT_LIBRARIES, function), 0, a, b, 0, 0, 0, 0);
    }
}
