package dev.verbsbench.bindings;

/** A verb failed. The message names the call, the error and the values involved. */
public final class VerbsException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final String call;
    private final int errno;

    /** Describes a call that failed with {@code errno}, of either sign, since siw returns it negated. */
    public VerbsException(String call, int errno, String values) {
        super(call + " failed with " + Errno.name(Math.abs(errno)) + " (" + values + ")");
        this.call = call;
        this.errno = Math.abs(errno);
    }

    /** The same failure, with {@code more} appended to its message. */
    VerbsException(VerbsException failure, String more) {
        super(failure.getMessage() + more);
        this.call = failure.call;
        this.errno = failure.errno;
    }

    VerbsException(String call, String message) {
        super(message);
        this.call = call;
        this.errno = 0;
    }

    /** The C function that failed. */
    public String call() {
        return call;
    }

    /** The error number, or 0 where the call gives none. */
    public int errno() {
        return errno;
    }
}
