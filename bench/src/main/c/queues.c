/* The C twin of the loops that post and poll, each entered once for a whole invocation. JavaQueueLoops has
 * them in Java. direct.c compiles this file a second time. */
#include "twins.h"

/* CQueueLoops fills this as an array of longs, in this order. */
struct queues {
    struct ibv_qp *qp;
    struct ibv_send_wr *sends;
    struct ibv_recv_wr *receives;
    struct ibv_cq *send_cq;
    struct ibv_cq *receive_cq;
    struct ibv_wc *completions;
    int64_t capacity;
    int64_t timeout_ns;
    /* What the inline functions of verbs.h would look up on every call. The bindings cache these too. */
    int (*post_send)(struct ibv_qp *, struct ibv_send_wr *, struct ibv_send_wr **);
    int (*post_recv)(struct ibv_qp *, struct ibv_recv_wr *, struct ibv_recv_wr **);
    int (*poll_cq)(struct ibv_cq *, int, struct ibv_wc *);
};

static inline bool gave_up(struct wait *wait, const struct queues *q)
{
    return ++wait->idle_polls % POLLS_PER_CHECK == 0 && past_deadline(wait, q->timeout_ns);
}

static inline __attribute__((always_inline)) int64_t poll_checked(const struct queues *q, struct ibv_cq *cq)
{
    int found = VERB(poll_cq, q->poll_cq)(cq, q->capacity, q->completions);
    if (unlikely(found < 0))
        return fail(POLL_CQ, found);
    for (int i = 0; i < found; i++)
        if (unlikely(q->completions[i].status != IBV_WC_SUCCESS))
            return fail(STATUS, q->completions[i].status);
    return found;
}

static inline __attribute__((always_inline)) int64_t reap(const struct queues *q, int64_t count,
                                                          struct wait *wait)
{
    while (count > 0) {
        int64_t found = poll_checked(q, q->send_cq);
        if (unlikely(found < 0))
            return found;
        if (unlikely(found == 0) && gave_up(wait, q))
            return fail(TIMEOUT, 0);
        count -= found;
    }
    return 0;
}

int64_t LOOP(post_send)(const struct queues *shared, int64_t calls)
{
    const struct queues q = *shared;
    struct ibv_send_wr *bad;
    for (int64_t i = 0; i < calls; i++) {
        int status = VERB(post_send, q.post_send)(q.qp, q.sends, &bad);
        if (unlikely(status))
            return fail(POST_SEND, status);
    }
    return 0;
}

int64_t LOOP(post_recv)(const struct queues *shared, int64_t calls)
{
    const struct queues q = *shared;
    struct ibv_recv_wr *bad;
    for (int64_t i = 0; i < calls; i++) {
        int status = VERB(post_recv, q.post_recv)(q.qp, q.receives, &bad);
        if (unlikely(status))
            return fail(POST_RECV, status);
    }
    return 0;
}

int64_t LOOP(poll_empty)(const struct queues *shared, int64_t calls)
{
    const struct queues q = *shared;
    for (int64_t i = 0; i < calls; i++) {
        int found = VERB(poll_cq, q.poll_cq)(q.send_cq, q.capacity, q.completions);
        if (unlikely(found))
            return fail(found < 0 ? POLL_CQ : NOT_EMPTY, found);
    }
    return 0;
}

int64_t LOOP(poll_ready)(const struct queues *shared, int64_t completions)
{
    const struct queues q = *shared;
    struct wait wait = {0};
    int64_t failure = reap(&q, completions, &wait);
    return failure ? failure : (int64_t)wait.idle_polls;
}

int64_t LOOP(post_poll)(const struct queues *shared, int64_t calls)
{
    const struct queues q = *shared;
    struct wait wait = {0};
    struct ibv_send_wr *bad;
    for (int64_t i = 0; i < calls; i++) {
        int status = VERB(post_send, q.post_send)(q.qp, q.sends, &bad);
        if (unlikely(status))
            return fail(POST_SEND, status);
        int64_t failure = reap(&q, q.capacity, &wait);
        if (unlikely(failure))
            return failure;
    }
    return 0;
}

#ifndef DIRECT
/* Without stamps, the timestamp is not read. */
int64_t LOOP(poll_extended)(const struct queues *shared, int64_t completions, uint64_t *stamps)
{
    const struct queues q = *shared;
    struct ibv_cq_ex *cq = (struct ibv_cq_ex *)q.receive_cq;
    struct ibv_poll_cq_attr attributes = {0};
    struct wait wait = {0};
    for (int64_t i = 0; i < completions; i++) {
        int status;
        while (unlikely((status = ibv_start_poll(cq, &attributes)) == ENOENT))
            if (gave_up(&wait, &q))
                return fail(TIMEOUT, 0);
        if (unlikely(status))
            return fail(START_POLL, status);
        status = cq->status;
        if (stamps && status == IBV_WC_SUCCESS)
            stamps[i] = ibv_wc_read_completion_ts(cq);
        ibv_end_poll(cq);
        if (unlikely(status != IBV_WC_SUCCESS))
            return fail(STATUS, status);
    }
    return wait.idle_polls;
}

/* The peer's loops never wait: they return how far they got, so that Java can watch the client meanwhile. */
int64_t twin_collect(const struct queues *q, int64_t size)
{
    int64_t found = poll_checked(q, q->receive_cq);
    for (int64_t i = 0; i < found; i++)
        if (q->completions[i].byte_len != size)
            return fail(LENGTH, q->completions[i].byte_len);
    int64_t failure = twin_post_recv(q, found);
    return failure ? failure : found;
}

int64_t twin_poll_sends(const struct queues *q)
{
    return poll_checked(q, q->send_cq);
}
#endif
