package dev.verbsbench.bench.launcher.doctor;

import dev.verbsbench.bindings.VerbsException;
import dev.verbsbench.fixtures.FixtureException;
import dev.verbsbench.results.BadInputException;
import org.jspecify.annotations.Nullable;

/** Turns whatever a broken host throws into a message, since that is when doctor is needed. */
final class FailureText {
    private FailureText() {}

    /** Why the step failed, or null if it did not. */
    static @Nullable String of(Runnable step) {
        try {
            step.run();
            return null;
        } catch (FixtureException | VerbsException | BadInputException e) {
            return String.valueOf(e.getMessage());
        } catch (RuntimeException | LinkageError e) {
            return e.toString();
        }
    }
}
