package dev.verbsbench.bench.launcher.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A command that a test has started, as a process or in its own JVM. */
public interface Execution {
    /** Only a hang takes this long, even on a loaded machine. */
    Duration LIMIT = Duration.ofMinutes(Long.getLong("test.minutes", 4));

    /** The guest raises this, since polling often under emulation would take a CPU from the command. */
    Duration POLL = Duration.ofMillis(Long.getLong("test.pollMillis", 20));

    Pattern JVM_NOISE = Pattern.compile("WARNING|VM warning|Exception|\tat ");

    String out();

    String err();

    boolean isAlive();

    /** Waits for the exit status. */
    int status();

    /** Whatever the status, users see neither a JVM's warning nor a stack trace. */
    default void requireStatus(int status) {
        assertThat(status()).as(() -> out() + err()).isEqualTo(status);
        assertThat(out() + err()).doesNotContainPattern(JVM_NOISE);
    }

    /** Fails if the command ends first. */
    default void await(BooleanSupplier condition) {
        long end = System.nanoTime() + LIMIT.toNanos();
        while (true) {
            boolean mayStillHold = isAlive() && System.nanoTime() < end;
            if (condition.getAsBoolean()) {
                return;
            }
            assertThat(mayStillHold).as(this::err).isTrue();
            LockSupport.parkNanos(POLL.toNanos());
        }
    }

    /** Waits until a server has said on which port it listens. */
    default int port() {
        Matcher port = Pattern.compile("Listening on port (\\d+)\\D").matcher("");
        await(() -> port.reset(out() + err()).find());
        return Integer.parseInt(port.group(1));
    }
}
