package dev.verbsbench.bench.binding;

/** The timed loops of the data path. Each throws on a refused request, a failed completion or a wait that runs out. */
public interface QueueLoops {
    void postSend(int calls);

    void postRecv(int calls);

    /** Polls the send queue, which must stay empty. */
    void pollEmpty(int calls);

    /** Polls the send queue until it has given that many completions. Returns how many polls found nothing. */
    long pollReady(int completions);

    /** Posts the sends and polls until all have completed, that many times. */
    void postPoll(int calls);

    /** Takes receive completions one at a time, storing their timestamps at {@code stamps} unless that is 0. Returns how many polls found nothing. */
    long pollExtended(int completions, long stamps);
}
