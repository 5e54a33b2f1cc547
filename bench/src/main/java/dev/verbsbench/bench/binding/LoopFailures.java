package dev.verbsbench.bench.binding;

import dev.verbsbench.bindings.VerbsException;
import dev.verbsbench.bindings.generated.Rdma;
import dev.verbsbench.fixtures.FixtureException;

/** Checks of what a verb returns, for the bindings that see it, and the failures that all loops share. */
public final class LoopFailures {
    private LoopFailures() {}

    public static void requireZero(String call, int errno) {
        if (errno != 0) {
            throw new VerbsException(call, errno, "in the timed loop");
        }
    }

    /** Takes the result of {@code ibv_poll_cq}, and returns it if it is a count. */
    public static int polled(int count) {
        if (count < 0) {
            throw new FixtureException("ibv_poll_cq returned " + count + "; the queue may have overrun");
        }
        return count;
    }

    /** Takes the result of {@code ibv_start_poll}, and says whether there is a completion. */
    public static boolean started(int status) {
        if (status != 0 && status != Rdma.ENOENT()) {
            throw new VerbsException("ibv_start_poll", status, "in the timed loop");
        }
        return status == 0;
    }

    public static FixtureException notEmpty() {
        return new FixtureException("a queue that must be empty gave a completion");
    }

    public static FixtureException wrongLength(long length) {
        return new FixtureException("a message arrived with the wrong length, " + length + " bytes");
    }
}
