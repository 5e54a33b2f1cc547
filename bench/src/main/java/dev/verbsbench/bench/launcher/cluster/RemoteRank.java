package dev.verbsbench.bench.launcher.cluster;

import dev.verbsbench.fixtures.Control;
import dev.verbsbench.fixtures.FixtureException;
import dev.verbsbench.fixtures.Message;
import dev.verbsbench.fixtures.PeerAddress;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Both ends of the protocol between rank 0 and another rank. Each request gets one reply. A measurement may take hours, so
 * the connection's heartbeat is the only deadline.
 */
final class RemoteRank implements RankControl, AutoCloseable {
    private static final String OPERATION = "operation";
    private static final String RESULT = "result";
    private static final String PROBLEM = "problem";
    private static final int MAX_CHARS = 2000;

    private enum Order {
        SERVE,
        STOP,
        MEASURE,
        EXIT
    }

    private final Control control;
    private final RankInfo member;

    RemoteRank(Control control, RankInfo member) {
        this.control = control;
        this.member = member;
    }

    @Override
    public int serve(String address) {
        return (int) request(Order.SERVE, Map.of("address", address)).number(RESULT, 1, 65535);
    }

    @Override
    public void stopServing() {
        request(Order.STOP, Map.of());
    }

    @Override
    public String measure(PeerAddress server, String folder) {
        return request(Order.MEASURE, Map.of("server", server.toString(), "folder", folder))
                .text(RESULT);
    }

    /** Lets the rank end with status 0, so that the job's status is that of rank 0. */
    @Override
    public void close() {
        try (control) {
            control.send(Map.of(OPERATION, Order.EXIT.name()));
            control.receive();
        } catch (FixtureException gone) {
            // A pair that needed this rank has reported the failure.

        }
    }

    private Message request(Order operation, Map<String, String> details) {
        Map<String, String> fields = new HashMap<>(details);
        fields.put(OPERATION, operation.name());
        Message reply;
        try {
            control.check();
            control.send(fields);
            reply = operation == Order.MEASURE ? control.awaitMessage() : control.receive();
        } catch (FixtureException e) {
            // A reply that came late would be mistaken for the reply to the next request.
            control.close();
            throw new FixtureException(member.name() + " is lost: " + e.getMessage(), e);
        }
        if (reply.fields().containsKey(PROBLEM)) {
            throw new FixtureException(member.name() + ": " + reply.text(PROBLEM));
        }
        return reply;
    }

    /** The other rank's end: answers requests until it is told to exit. Throws as soon as rank 0 is gone, even in the middle of one. */
    static void answerRequests(Control leader, RankControl local) {
        try {
            while (true) {
                Message request = leader.awaitMessage();
                Order operation = request.choice(OPERATION, Order.class);
                leader.send(runWhileConnected(leader, new FutureTask<>(() -> reply(local, operation, request))));
                if (operation == Order.EXIT) {
                    return;
                }
            }
        } finally {
            local.stopServing();
        }
    }

    private static Map<String, String> reply(RankControl local, Order operation, Message request) {
        try {
            String result = switch (operation) {
                case SERVE -> Integer.toString(local.serve(request.text("address")));
                case MEASURE -> local.measure(PeerAddress.parse(request.text("server")), request.text("folder"));
                case STOP, EXIT -> {
                    local.stopServing();
                    yield "";
                }
            };
            return Map.of(RESULT, truncated(result));
        } catch (FixtureException e) {
            return Map.of(PROBLEM, truncated(String.valueOf(e.getMessage())));
        }
    }

    private static Map<String, String> runWhileConnected(Control leader, FutureTask<Map<String, String>> work) {
        Thread.ofPlatform().name("verbsbench-rank-request").start(work);
        while (true) {
            try {
                return work.get(1, TimeUnit.SECONDS);
            } catch (TimeoutException e) {
                leader.check();
            } catch (ExecutionException e) {
                throw new IllegalStateException("a request of rank 0 failed", e);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new FixtureException("interrupted while working for rank 0", e);
            }
        }
    }

    private static String truncated(String text) {
        return text.substring(0, Math.min(text.length(), MAX_CHARS));
    }
}
