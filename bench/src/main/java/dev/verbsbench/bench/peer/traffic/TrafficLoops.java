package dev.verbsbench.bench.peer.traffic;

/** One binding's loops on a {@link TrafficEnd}. Each returns with nothing outstanding and the receive queues full. */
public interface TrafficLoops {
    /** Makes {@code count} round trips, and stores the time after each post as a long from the address {@code stamps} on. */
    void ping(int count, long stamps);

    /** Answers {@code count} messages. */
    void pong(int count);

    /** Sends {@code each} messages on every queue pair, and meanwhile takes {@code receives} in all. */
    void stream(int each, int receives);
}
