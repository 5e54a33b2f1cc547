/* The C twin of a mirror's syncs. ClientRegion and Ring have them in Java. */
#include "deadline.h"

/* Unlike the failures of twins.h it is positive. Java finds the details in the copy. */
#define NO_RING 1

struct ring_header {
    int64_t total;
    int64_t element;
    int64_t pushes;
};

/* CSyncLoops fills it as an array of longs, in this order. */
struct mirror {
    struct ibv_qp *qp;
    struct ibv_cq *cq;
    struct ibv_wc *completion;
    struct ibv_send_wr *read;
    char *copy;
    int64_t size;
    uint64_t remote_address;
    int64_t remote_key;
    int64_t from; /* of the first read, which for the newest element is that of the header */
    int64_t length;
    int64_t newest;
    struct deadline deadline;
};

/* Java posts the same request for other reads, so each read sets all that they set. */
static inline int64_t read_part(const struct mirror *m, int64_t from, int64_t length)
{
    struct ibv_send_wr *wr = m->read, *bad;
    wr->sg_list->addr = (uintptr_t)(m->copy + from);
    wr->sg_list->length = length;
    wr->num_sge = length != 0;
    wr->opcode = IBV_WR_RDMA_READ;
    wr->wr.rdma.remote_addr = m->remote_address + from;
    wr->wr.rdma.rkey = m->remote_key;
    int status = ibv_post_send(m->qp, wr, &bad);
    if (unlikely(status))
        return fail(POST_SEND, status);

    struct wait wait = {0};
    int found;
    while ((found = ibv_poll_cq(m->cq, 1, m->completion)) == 0)
        if (must_give_up(&m->deadline, &wait))
            return fail(TIMEOUT, 0);
    if (unlikely(found < 0))
        return fail(POLL_CQ, found);
    return unlikely(m->completion->status != IBV_WC_SUCCESS) ? fail(STATUS, m->completion->status) : 0;
}

static inline int64_t sync_once(const struct mirror *m)
{
    int64_t failure = read_part(m, m->from, m->length);
    if (failure || !m->newest)
        return failure;
    const struct ring_header ring = *(const struct ring_header *)m->copy;
    const int64_t header = sizeof ring;
    if (unlikely(ring.total <= header || ring.total > m->size || ring.element < 1 ||
                 ring.element > ring.total - header || ring.pushes < 0))
        return NO_RING;
    if (ring.pushes == 0)
        return 0;
    int64_t capacity = (ring.total - header) / ring.element;
    return read_part(m, header + (ring.pushes - 1) % capacity * ring.element, ring.element);
}

/* With stamps, it reads the clock before the first sync and after each. */
int64_t twin_sync(const struct mirror *m, int64_t count, int64_t *stamps)
{
    if (stamps)
        stamps[0] = now_ns();
    for (int64_t i = 1; i <= count; i++) {
        int64_t failure = sync_once(m);
        if (unlikely(failure))
            return failure;
        if (stamps)
            stamps[i] = now_ns();
    }
    return 0;
}
