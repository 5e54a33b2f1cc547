package dev.verbsbench.bench.command;

import dev.verbsbench.bindings.VerbsException;
import dev.verbsbench.fixtures.FixtureException;
import dev.verbsbench.results.BadInputException;
import java.util.function.Supplier;

/** Checks that are made before anything has run, so that a failure is bad usage and exit status 2. */
public final class Usage {
    private Usage() {}

    public static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new BadInputException(otherwise);
        }
    }

    /** Runs a step that fails because of what the user chose, such as a device or a CPU. */
    public static <T> T checked(Supplier<T> step) {
        try {
            return step.get();
        } catch (FixtureException | VerbsException e) {
            throw new BadInputException(String.valueOf(e.getMessage()), e);
        }
    }

    /** {@link #checked} for a step without a result. */
    public static void check(Runnable step) {
        boolean _ = checked(() -> {
            step.run();
            return true;
        });
    }
}
