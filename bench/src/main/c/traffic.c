/* The C twin of the latency and bandwidth loops, and the peer's side of them. JavaTrafficLoops has them in
 * Java. direct.c compiles this file a second time. */
#include "twins.h"
#include <sched.h>

#define RECEIVE_BIT 1
#define PAUSE_NS 2000

/* CTrafficLoops fills both structs as arrays of longs, in this order. */
struct lane {
    struct ibv_qp *qp;
    struct ibv_qp_ex *builder;    /* null for ibv_post_send */
    struct ibv_send_wr *sends[2]; /* quiet, then signalled */
    struct ibv_recv_wr *receive;
    int64_t local;  /* the first slots of its buffers */
    int64_t remote; /* 0 for sends */
    int64_t arrival;
    int64_t send_offset;
    int64_t receive_offset;
    int64_t posted;
    int64_t outstanding;
    int64_t left_in_group;
};

struct traffic_end {
    struct ibv_cq *cq;
    struct ibv_srq *srq;
    struct ibv_wc *completions;
    int64_t capacity;
    int64_t depth;
    int64_t batch;
    int64_t signal_every;
    int64_t group;
    int64_t steps_sends;
    int64_t steps_receives;
    int64_t stride;
    int64_t cycle;
    int64_t arrival_size;       /* 0 where nothing is received */
    volatile uint8_t *last_out; /* null unless the last bytes count the round trips */
    volatile uint8_t *last_in;
    struct sleeper sleeper;
    int32_t *armed;
    int64_t nap_ms;
    int64_t timeout_ns;
    const volatile int32_t *stop;
    int64_t lane_count;
    struct lane lanes[];
};

struct progress {
    struct wait wait;
    int64_t completed;
    int64_t received;
};

#define TRY(step)                                                                                            \
    do {                                                                                                     \
        int64_t failure = (step);                                                                            \
        if (unlikely(failure))                                                                               \
            return failure;                                                                                  \
    } while (0)

static void add_request(struct ibv_qp_ex *builder, const struct ibv_send_wr *wr, int64_t offset)
{
    builder->wr_id = wr->wr_id;
    builder->wr_flags = wr->send_flags; /* Soft-RoCE needs the inline flag here too. */
    if (wr->opcode == IBV_WR_SEND)
        ibv_wr_send(builder);
    else if (wr->opcode == IBV_WR_RDMA_WRITE)
        ibv_wr_rdma_write(builder, wr->wr.rdma.rkey, wr->wr.rdma.remote_addr + offset);
    else if (wr->opcode == IBV_WR_RDMA_READ)
        ibv_wr_rdma_read(builder, wr->wr.rdma.rkey, wr->wr.rdma.remote_addr + offset);
    else if (wr->opcode == IBV_WR_ATOMIC_FETCH_AND_ADD)
        ibv_wr_atomic_fetch_add(builder, wr->wr.atomic.rkey, wr->wr.atomic.remote_addr + offset,
                                wr->wr.atomic.compare_add);
    else
        ibv_wr_atomic_cmp_swp(builder, wr->wr.atomic.rkey, wr->wr.atomic.remote_addr + offset,
                              wr->wr.atomic.compare_add, wr->wr.atomic.swap);
    if (builder->qp_base.qp_type == IBV_QPT_UD)
        ibv_wr_set_ud_addr(builder, wr->wr.ud.ah, wr->wr.ud.remote_qpn, wr->wr.ud.remote_qkey);
    if (wr->send_flags & IBV_SEND_INLINE)
        ibv_wr_set_inline_data(builder, (void *)(wr->sg_list->addr + offset), wr->sg_list->length);
    else
        ibv_wr_set_sge(builder, wr->sg_list->lkey, wr->sg_list->addr + offset, wr->sg_list->length);
}

static inline int64_t post(const struct lane *lane, bool signalled, int64_t offset)
{
    struct ibv_send_wr *wr = lane->sends[signalled], *bad;
    if (!lane->builder) {
        int status = VERB(post_send, ibv_post_send)(lane->qp, wr, &bad);
        return unlikely(status) ? fail(POST_SEND, status) : 0;
    }
    ibv_wr_start(lane->builder);
    for (; wr; wr = wr->next)
        add_request(lane->builder, wr, offset);
    int status = ibv_wr_complete(lane->builder);
    return unlikely(status) ? fail(WR_COMPLETE, status) : 0;
}

static inline int64_t post_receive(const struct traffic_end *s, const struct lane *lane)
{
    struct ibv_recv_wr *bad;
    int status = s->srq ? ibv_post_srq_recv(s->srq, lane->receive, &bad)
                        : VERB(post_recv, ibv_post_recv)(lane->qp, lane->receive, &bad);
    return unlikely(status) ? fail(POST_RECV, status) : 0;
}

static inline int64_t next_slot(const struct traffic_end *s, int64_t offset)
{
    return offset + s->stride == s->cycle ? 0 : offset + s->stride;
}

/* Transfers and atomics have their remote address in the same place. */
static inline void move_send(const struct lane *lane, struct ibv_send_wr *wr, int64_t offset)
{
    wr->sg_list->addr = lane->local + offset;
    if (lane->remote)
        wr->wr.rdma.remote_addr = lane->remote + offset;
}

static int64_t check_patience(const struct traffic_end *s, struct wait *wait)
{
    return (s->stop && *s->stop) || past_deadline(wait, s->timeout_ns) ? fail(TIMEOUT, 0) : 0;
}

/* Only a long wait yields, in case both ends share a CPU. */
static inline int64_t linger(const struct traffic_end *s, struct wait *wait)
{
    if (++wait->idle_polls % POLLS_PER_CHECK)
        return 0;
    sched_yield();
    return check_patience(s, wait);
}

/* A completion can slip in just before the queue is armed, so one more poll comes before any sleep. */
static int64_t doze(const struct traffic_end *s, struct wait *wait)
{
    if (!*s->armed) {
        int status = ibv_req_notify_cq(s->cq, 0);
        *s->armed = 1;
        return status ? fail(NOTIFY, status) : 0;
    }
    int woken = await_event(&s->sleeper, s->nap_ms);
    if (woken < 0)
        return fail(GET_EVENT, -woken);
    if (woken) {
        *s->armed = 0;
        return 0;
    }
    wait->idle_polls += POLLS_PER_CHECK;
    return check_patience(s, wait);
}

static inline __attribute__((always_inline)) int64_t poll_once(struct traffic_end *s, struct progress *p,
                                                               bool refill)
{
    int found = VERB(poll_cq, ibv_poll_cq)(s->cq, s->capacity, s->completions);
    if (found == 0)
        return s->sleeper.channel ? doze(s, &p->wait) : linger(s, &p->wait);
    if (unlikely(found < 0))
        return fail(POLL_CQ, found);
    p->wait.idle_polls = 0;
    for (const struct ibv_wc *wc = s->completions; wc < s->completions + found; wc++) {
        if (unlikely(wc->status != IBV_WC_SUCCESS))
            return fail(STATUS, wc->status);
        struct lane *lane = &s->lanes[wc->wr_id >> 1];
        if (wc->wr_id & RECEIVE_BIT) {
            if (unlikely(wc->byte_len != s->arrival_size))
                return fail(LENGTH, wc->byte_len);
            p->received++;
            if (refill) {
                if (s->steps_receives) {
                    lane->receive->sg_list->addr = lane->arrival + lane->receive_offset;
                    lane->receive_offset = next_slot(s, lane->receive_offset);
                }
                TRY(post_receive(s, lane));
            }
        } else {
            lane->outstanding -= s->signal_every;
            p->completed += s->signal_every;
        }
    }
    return 0;
}

/* The receive is replaced after the post, while the message is under way. */
static inline int64_t post_message(struct traffic_end *s)
{
    if (s->last_out)
        ++*s->last_out;
    TRY(post(s->lanes, true, 0));
    return s->arrival_size ? post_receive(s, s->lanes) : 0;
}

/* Waits for all that was sent to complete, and for as many messages plus `ahead`. */
static inline __attribute__((always_inline)) int64_t await_exchange(struct traffic_end *s, struct progress *p,
                                                                    int64_t sent, int ahead)
{
    int64_t messages = s->arrival_size ? sent + ahead : 0;
    while (p->completed < sent || p->received < messages)
        TRY(poll_once(s, p, false));
    if (s->last_out) {
        uint8_t expected = *s->last_out + ahead;
        while (*s->last_in != expected)
            TRY(linger(s, &p->wait));
        p->wait.idle_polls = 0;
    }
    return 0;
}

int64_t LOOP(ping)(struct traffic_end *s, int64_t count, int64_t *stamps)
{
    struct progress p = {0};
    for (int64_t i = 0; i < count; i++) {
        TRY(post_message(s));
        stamps[i] = now_ns();
        TRY(await_exchange(s, &p, i + 1, 0));
    }
    return 0;
}

int64_t LOOP(pong)(struct traffic_end *s, int64_t count)
{
    struct progress p = {0};
    for (int64_t i = 0; i < count; i++) {
        TRY(await_exchange(s, &p, i, 1));
        TRY(post_message(s));
    }
    while (p.completed < count)
        TRY(poll_once(s, &p, false));
    return 0;
}

static inline int64_t fill(const struct traffic_end *s, struct lane *lane, int64_t each)
{
    while (lane->posted < each && lane->outstanding + s->batch <= s->depth) {
        lane->posted += s->batch;
        lane->outstanding += s->batch;
        bool ends_group = (lane->left_in_group -= s->batch) == 0;
        if (ends_group)
            lane->left_in_group = s->group;
        int64_t offset = lane->send_offset;
        if (s->steps_sends) {
            lane->send_offset = next_slot(s, offset);
            if (!lane->builder)
                move_send(lane, lane->sends[ends_group], offset);
        }
        TRY(post(lane, ends_group, offset));
    }
    return 0;
}

/* A receiver that polls at once for each message takes the cache lines that the sender or its device is
 * writing. */
static void pause_for_more_messages(void)
{
    for (int64_t start = now_ns(); now_ns() - start < PAUSE_NS;)
        ;
}

int64_t LOOP(stream)(struct traffic_end *s, int64_t each, int64_t receives)
{
    struct progress p = {0};
    struct lane *end = s->lanes + s->lane_count;
    for (struct lane *lane = s->lanes; lane < end; lane++) {
        lane->posted = lane->outstanding = lane->send_offset = lane->receive_offset = 0;
        lane->left_in_group = s->group;
    }
    while (p.completed < each * s->lane_count || p.received < receives) {
        for (struct lane *lane = s->lanes; lane < end; lane++)
            TRY(fill(s, lane, each));
        int64_t before = p.received;
        TRY(poll_once(s, &p, true));
        if (each == 0 && !s->sleeper.channel && p.received - before < s->capacity && p.received < receives)
            pause_for_more_messages();
    }
    return 0;
}
