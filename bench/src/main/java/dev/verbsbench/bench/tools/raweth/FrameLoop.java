package dev.verbsbench.bench.tools.raweth;

import dev.verbsbench.fixtures.Deadline;
import dev.verbsbench.fixtures.FixtureException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The loop of one end, and what ends it: its count, its duration, a deadline or the user. */
final class FrameLoop {
    private static final Duration FIRST_FRAME = Duration.ofSeconds(60);
    private static final Duration REPORT_EVERY = Duration.ofSeconds(5);
    private static final int IDLE_ROUNDS_PER_YIELD = 128;

    private final RawEthOptions flags;
    private final @Nullable Receiver receiver;
    private final @Nullable FrameOutput output;
    private final @Nullable Forwarder forwarder;
    private final long sendPatience = Deadline.limit().toNanos();
    private final long firstPatience;
    private final long laterPatience;
    private final long period;
    private boolean started;
    private long periodStart;
    private long lastArrival;
    private long lastDeparture;
    private long idleRounds;
    private long silence;
    private @Nullable String stoppage;

    FrameLoop(RawEthOptions flags, @Nullable Receiver receiver, @Nullable FrameOutput output) {
        this.flags = flags;
        this.receiver = receiver;
        this.output = output;
        forwarder = output instanceof Forwarder back ? back : null;
        firstPatience =
                Objects.requireNonNullElse(flags.pollDeadline, FIRST_FRAME).toNanos();
        laterPatience =
                Objects.requireNonNullElse(flags.pollDeadline, Deadline.limit()).toNanos();
        period = Objects.requireNonNullElse(flags.duration, REPORT_EVERY).toNanos();
    }

    List<FrameCounter> tallies() {
        return Stream.concat(
                        Stream.ofNullable(receiver).map(Receiver::counter),
                        Stream.ofNullable(output).map(FrameOutput::counter))
                .toList();
    }

    /** Empty for an end that only sends. */
    Optional<QueueShares> shares() {
        return Optional.ofNullable(receiver).map(Receiver::shares);
    }

    /** Runs to the end, or throws why it fell short. An endless run hands the length of each period to {@code report}. */
    void run(BooleanSupplier stopped, LongConsumer report) {
        long now = System.nanoTime();
        started = flags.client;
        periodStart = now;
        lastArrival = now;
        lastDeparture = now;
        while (!isComplete() && !stopped.getAsBoolean()) {
            now = System.nanoTime();
            if (started && !flags.isCounted() && now - periodStart >= period) {
                if (!flags.endless) {
                    break;
                }
                report.accept(now - periodStart);
                periodStart = now;
            }
            round(now);
        }
        boolean cutShort = flags.isCounted() ? !isComplete() : !flags.endless && stopped.getAsBoolean();
        if (receiver != null && !flags.isCounted() && receiver.counter().hasStopped(silence)) {
            stoppage =
                    String.format(Locale.ROOT, "the traffic stopped: no frame came in the last %.3f s", silence / 1e9);
        }
        finish();
        if (cutShort) {
            throw new FixtureException("stopped before the end");
        }
        if (receiver != null && receiver.counter().frames() == 0) {
            throw new FixtureException("no frame came; " + advice());
        }
    }

    /** Says so if the frames ceased well before a duration or an endless run ended. */
    Optional<String> stoppage() {
        return Optional.ofNullable(stoppage);
    }

    private boolean isComplete() {
        return (receiver == null || receiver.isSatisfied())
                && (output == null || (output.isSpent() && !output.isBusy()));
    }

    private void finish() {
        if (receiver != null) {
            receiver.finish();
        }
        if (output != null) {
            output.finish();
        }
        while (!isComplete()) {
            round(System.nanoTime());
        }
    }

    @SuppressWarnings("ThreadPriorityCheck") // Yields to the other end, or a compiler, that shares this CPU.
    private void round(long now) {
        boolean arrived = receiver != null && receive(receiver, now);
        boolean departed = output != null && started && send(output, now);
        if (arrived || departed) {
            idleRounds = 0;
        } else if (++idleRounds % IDLE_ROUNDS_PER_YIELD == 0) {
            Thread.yield();
        }
    }

    private boolean receive(Receiver from, long now) {
        if (from.advance(forwarder)) {
            if (!started) {
                started = true;
                periodStart = now;
                lastDeparture = now;
            }
            lastArrival = now;
            silence = 0;
            return true;
        }
        silence = now - lastArrival;
        long came = from.counter().frames();
        long pollDeadline = came == 0 ? firstPatience : laterPatience;
        // Once it has started, a duration is its own deadline.
        boolean waits = flags.isCounted() ? !from.isSatisfied() : !flags.endless && !started;
        if (waits && silence > pollDeadline) {
            String limit = Duration.ofNanos(pollDeadline).toMillis() / 1000.0 + " s (--wait sets this limit); ";
            throw new FixtureException(
                    came == 0
                            ? "no frame came within " + limit + advice()
                            : came + " of " + flags.total() + " frames came, and then none for " + limit
                                    + "Ethernet drops what a receiver has no room for, so raise -r, or give the"
                                    + " sender --rate_limit and the same count");
        }
        return false;
    }

    private boolean send(FrameOutput to, long now) {
        boolean moved = to.advance(now);
        if (moved || !to.isBusy()) {
            lastDeparture = now;
        } else if (now - lastDeparture > sendPatience) {
            throw new FixtureException("no send completed " + Deadline.passed() + "; check the link");
        }
        return moved;
    }

    private static String advice() {
        return "start the server first, and check that the ends agree on the addresses";
    }
}
