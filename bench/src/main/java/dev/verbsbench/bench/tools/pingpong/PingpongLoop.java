package dev.verbsbench.bench.tools.pingpong;

import dev.verbsbench.bindings.CompletionChannel;
import dev.verbsbench.bindings.CompletionQueue;
import dev.verbsbench.bindings.CompletionStatus;
import dev.verbsbench.bindings.Completions;
import dev.verbsbench.bindings.ExtendedCompletionQueue;
import dev.verbsbench.bindings.MemoryRegion;
import dev.verbsbench.bindings.QueuePair;
import dev.verbsbench.bindings.ReceiveList;
import dev.verbsbench.bindings.RequestBuilder;
import dev.verbsbench.bindings.SendList;
import dev.verbsbench.bindings.VerbsException;
import dev.verbsbench.fixtures.Deadline;
import dev.verbsbench.fixtures.FixtureException;
import dev.verbsbench.fixtures.Owner;
import java.util.LongSummaryStatistics;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/**
 * The exchanges: the verbs of ibv_rc_pingpong in its order. The next send goes out once the last send and a receive have
 * completed, and the receives are topped up when one is left.
 *
 * <p>The clock is read after each post, while the message is under way, so it adds nothing to the round trip. Warm-up and
 * timed exchanges run the same methods and take the same branches, because a branch that the JIT has never seen taken
 * throws the compiled code away.
 */
final class PingpongLoop {
    private static final int RECEIVE = 1;
    private static final int SEND = 2;

    /**
     * Few enough that {@link #exchangeMany} is compiled as a whole method during the warm-up. One long loop would be
     * compiled only while it runs, and again for the timed exchanges.
     */
    private static final int MANY = 128;

    private static final int POLLS_PER_CLOCK_READ = 1 << 12;

    private final PingpongOptions flags;
    private final QueuePair pair;
    private final CompletionQueue queue;
    private final @Nullable ExtendedCompletionQueue stamped;
    private final @Nullable CompletionChannel channel;
    private final @Nullable RequestBuilder builder;
    private final MemoryRegion region;
    private final SendList send;
    private final ReceiveList receive;
    private final Completions completions = new Completions(2);
    private final int size;
    private final int depth;
    private final long limit = Deadline.limit().toNanos();
    private final TickGaps ticks;
    private final Histogram timed = histogram(3);

    private Histogram roundTrips = histogram(0);
    private long source;
    private int awaited;
    private int receives;
    private int polls;
    private long sent;
    private long lastPost;

    /**
     * What the timed exchanges took.
     *
     * @param nanos all of them
     * @param roundTrips the nanoseconds from each send to the next
     * @param ticks the device ticks from each receive to the next; empty without -t
     */
    record Timing(long nanos, Histogram roundTrips, LongSummaryStatistics ticks) {}

    /** Posts the receives, so the peer may be told the address afterwards. */
    PingpongLoop(Owner owner, PingpongEnd side, PingpongOptions flags) {
        this.flags = flags;
        pair = side.built.first();
        queue = side.built.sendQueue();
        stamped = queue instanceof ExtendedCompletionQueue extended ? extended : null;
        channel = side.built.channel();
        builder = flags.builder ? pair.builder() : null;
        region = side.payload.region();
        size = flags.size;
        depth = flags.depth;
        ticks = new TickGaps(side.timestampMask);
        source = side.payload.firstMessage();
        awaited = flags.isClient() ? 0 : RECEIVE;

        send = owner.own(region.createSendList(1));
        send.setId(0, SEND);
        send.setBuffer(0, source, size);
        send.setSignalled(0, true);
        send.setInline(0, !flags.deviceMemory && size <= pair.capacity().inlineBytes());
        receive = owner.own(region.createReceiveList(1));
        receive.setId(0, RECEIVE);
        receive.setBuffer(0, 0, size);

        postReceives();
        if (channel != null) {
            queue.requestNotification();
        }
        // The first call of a verb links it, which takes milliseconds.
        poll();
        showTheJitNewExtremes();
    }

    private static Histogram histogram(int digits) {
        return new Histogram(Long.MAX_VALUE / 2, digits);
    }

    /** An empty histogram takes the branches for a new minimum and maximum, which a long warm-up would otherwise stop taking. */
    private void showTheJitNewExtremes() {
        for (int i = 0; i < 1000; i++) {
            roundTrips.reset();
            roundTrips.recordValue(1000);
            roundTrips.recordValue(1000);
        }
    }

    /** Makes every exchange; {@code warm} runs just before the timed ones. */
    Timing play(Runnable warm) {
        try {
            return measure(warm);
        } catch (VerbsException e) {
            throw failure(String.valueOf(e.getMessage()));
        }
    }

    private Timing measure(Runnable warm) {
        long firstTimed = flags.warmup + 1L;
        // As in ibv_rc_pingpong, a client's clock starts after its first send, and a server's before its first receive.
        long sentBeforeStart = flags.isClient() ? firstTimed : flags.warmup;
        lastPost = System.nanoTime();
        if (source != 0) {
            sendUpTo(1);
            source = 0;
            send.setBuffer(0, source, size);
        }
        sendUpTo(sentBeforeStart - 2);
        warm.run();
        sendUpTo(sentBeforeStart);
        long start = lastPost;
        sendUpTo(firstTimed);
        roundTrips = timed;
        sendUpTo(Math.min(sentBeforeStart + 1, flags.exchanges()));
        ticks.restart();
        sendUpTo(flags.exchanges());
        if (!flags.isClient()) {
            awaited = SEND;
        }
        await();
        long nanos = System.nanoTime() - start;
        return new Timing(nanos, timed, flags.iterations > 1 ? ticks.summary() : new LongSummaryStatistics());
    }

    private void sendUpTo(long count) {
        while (count - sent >= MANY) {
            exchangeMany();
        }
        while (sent < count) {
            exchange();
        }
    }

    private void exchangeMany() {
        for (int i = 0; i < MANY; i++) {
            exchange();
        }
    }

    private void exchange() {
        await();
        postSend();
        long now = System.nanoTime();
        roundTrips.recordValue(now - lastPost);
        lastPost = now;
        awaited = SEND | RECEIVE;
        sent++;
    }

    private void postSend() {
        if (builder == null) {
            pair.postCritical(send);
            return;
        }
        builder.start();
        builder.next(SEND, true);
        builder.send();
        builder.setBuffer(region, source, size);
        builder.complete();
    }

    private void postReceives() {
        for (; receives < depth; receives++) {
            pair.postCritical(receive);
        }
    }

    private void await() {
        while (awaited != 0) {
            if (channel != null) {
                sleep(channel);
            } else if (++polls % POLLS_PER_CLOCK_READ == 0 && System.nanoTime() - lastPost > limit) {
                throw silence();
            }
            poll();
        }
    }

    private void sleep(CompletionChannel events) {
        if (events.awaitEventNanos(limit - (System.nanoTime() - lastPost)) == null) {
            throw silence();
        }
        queue.requestNotification();
    }

    /** Takes all that the queue holds, which is never more than a send and a receive. */
    private void poll() {
        if (stamped != null) {
            pollStamped(stamped);
            return;
        }
        int found = queue.pollCritical(completions);
        for (int i = 0; i < found; i++) {
            completed(completions.status(i), (int) completions.id(i), completions.byteLength(i));
        }
    }

    /** One completion to a poll, since {@code ibv_next_poll} is unsound on some providers. */
    private void pollStamped(ExtendedCompletionQueue extended) {
        while (extended.startPollCritical()) {
            int status = extended.status();
            int id = (int) extended.id();
            long length = 0;
            if (id == RECEIVE && status == CompletionStatus.SUCCESS) {
                length = extended.byteLength();
                ticks.add(extended.timestampCritical());
            }
            extended.endPollCritical();
            completed(status, id, length);
            if (awaited == 0) {
                return;
            }
        }
    }

    private void completed(int status, int id, long length) {
        if (status != CompletionStatus.SUCCESS) {
            throw queue.failure(status);
        }
        awaited &= ~id;
        if (id == RECEIVE) {
            if (length != size) {
                throw failure("the peer sent " + length + " bytes");
            }
            if (--receives <= 1) {
                postReceives();
            }
        }
    }

    private FixtureException silence() {
        return failure(
                ((awaited & SEND) != 0 ? "a send did not complete " : "the peer sent nothing ") + Deadline.passed());
    }

    private FixtureException failure(String what) {
        return new FixtureException("after " + sent + " of " + flags.exchanges() + " sends, " + what
                + "; check that the peer is running, with -s " + size + " -m " + flags.mtu + " and " + flags.exchanges()
                + " exchanges in all (-n, plus --warmup)");
    }
}
