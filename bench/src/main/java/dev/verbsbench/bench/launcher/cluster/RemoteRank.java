package dev.verbsbench.bench.launcher.cluster;

import dev.verbsbench.fixtures.internal.Deadline;
import dev.verbsbench.fixtures.internal.FixtureException;
import dev.verbsbench.fixtures.internal.control.Control;
import dev.verbsbench.fixtures.internal.control.Message;
import dev.verbsbench.fixtures.internal.control.PeerAddress;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Another rank as rank 0 sees it, and in {@link #obey} that rank's end of the talk. Each order gets one reply. A
 * measurement may take hours, so the connection's heartbeat is the deadline of both.
 */
final class RemoteRank implements RankControl, AutoCloseable {
    private static final String ORDER = "order";
    private static final String RESULT = "result";
    private static final String PROBLEM = "problem";
    private static final int MAX_CHARS = 2000;

    private enum Order {
        SERVE,
        STOP,
        MEASURE,
        LEAVE
    }

    private final Control control;
    private final RankInfo member;

    RemoteRank(Control control, RankInfo member) {
        this.control = control;
        this.member = member;
    }

    @Override
    public int serve(String address) {
        return (int) ask(Order.SERVE, Map.of("address", address)).number(RESULT, 1, 65535);
    }

    @Override
    public void stopServing() {
        ask(Order.STOP, Map.of());
    }

    @Override
    public String measure(PeerAddress server, String folder) {
        return ask(Order.MEASURE, Map.of("server", server.toString(), "folder", folder))
                .text(RESULT);
    }

    /** Lets the rank end with status 0, so that the job's status is that of rank 0. */
    @Override
    public void close() {
        try (control) {
            control.send(Message.Type.REQUEST, Map.of(ORDER, Order.LEAVE.name()));
            control.expect(Message.Type.ACCEPT);
        } catch (FixtureException gone) {
            // If that cost a pair, the pair has said so.

        }
    }

    private Message ask(Order order, Map<String, String> details) {
        Map<String, String> fields = new HashMap<>(details);
        fields.put(ORDER, order.name());
        Message reply;
        try {
            control.check();
            control.send(Message.Type.REQUEST, fields);
            reply = order == Order.MEASURE ? next(control) : control.expect(Message.Type.ACCEPT);
        } catch (FixtureException e) {
            // A reply that came late would be taken for that to the next order.
            control.close();
            throw new FixtureException(member.name() + " is lost: " + e.getMessage(), e);
        }
        if (reply.fields().containsKey(PROBLEM)) {
            throw new FixtureException(member.name() + ": " + reply.text(PROBLEM));
        }
        return reply;
    }

    /** Carries out orders until the last. Throws as soon as rank 0 is gone, even in the middle of one. */
    static void obey(Control leader, RankControl agent) {
        try {
            while (true) {
                Message request = next(leader);
                Order order = request.choice(ORDER, Order.class);
                leader.send(Message.Type.ACCEPT, watched(leader, new FutureTask<>(() -> reply(agent, order, request))));
                if (order == Order.LEAVE) {
                    return;
                }
            }
        } finally {
            agent.stopServing();
        }
    }

    private static Map<String, String> reply(RankControl agent, Order order, Message request) {
        try {
            String result = switch (order) {
                case SERVE -> Integer.toString(agent.serve(request.text("address")));
                case MEASURE -> agent.measure(PeerAddress.parse(request.text("server")), request.text("folder"));
                case STOP, LEAVE -> {
                    agent.stopServing();
                    yield "";
                }
            };
            return Map.of(RESULT, brief(result));
        } catch (FixtureException e) {
            return Map.of(PROBLEM, brief(String.valueOf(e.getMessage())));
        }
    }

    private static Map<String, String> watched(Control leader, FutureTask<Map<String, String>> work) {
        Thread.ofPlatform().name("verbsbench-order").start(work);
        while (true) {
            try {
                return work.get(1, TimeUnit.SECONDS);
            } catch (TimeoutException e) {
                leader.check();
            } catch (ExecutionException e) {
                throw new IllegalStateException("an order of rank 0 failed", e);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new FixtureException("interrupted while working for rank 0", e);
            }
        }
    }

    private static Message next(Control control) {
        Duration pollDeadline = Deadline.limit();
        Message message = null;
        while (message == null) {
            message = control.poll(pollDeadline);
        }
        return message;
    }

    private static String brief(String text) {
        return text.substring(0, Math.min(text.length(), MAX_CHARS));
    }
}
