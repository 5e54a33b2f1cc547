/* Posting and polling on an mlx5 device's rings, for c-direct. It does what SendRing, ReceiveRing and
 * DirectCompletionQueue do in Java, with the same barriers; those classes give the reasons. */
#ifndef VERBSBENCH_RINGS_H
#define VERBSBENCH_RINGS_H

#include "twins.h"

#include <endian.h>
#include <infiniband/mlx5dv.h>
#include <string.h>

#define SEGMENT 16
#define PAIR_SLOTS 1024
#define INLINED static inline __attribute__((always_inline))
/* gcc has no profile, as the JIT has. These hints keep a plain send and its completion free of jumps. */
#define likely(condition) __builtin_expect(!!(condition), 1)
#define compiler_barrier() __asm__ volatile("" ::: "memory")
#define full_fence() __asm__ volatile("lock addl $0, -136(%%rsp)" ::: "memory", "cc")

/* What is kept of a send, by its first block. */
struct note {
    uint64_t id;
    uint32_t posted_with;
};

struct ring {
    char *start;
    volatile uint32_t *record;
    uint32_t mask;
    uint32_t capacity;
    uint32_t posted;
    uint32_t completed;
};

struct direct_qp {
    struct ring sends;
    struct ring receives;
    struct note *notes;
    uint64_t *receive_ids;
    char *bf_register;
    uint32_t bf_half;
    uint32_t bf_offset;
    uint32_t most_bf_segments;
    bool bf_only_inline;
    uint32_t inline_bytes;
    uint32_t next_block;
    uint32_t number;
    uint64_t arrays[];
};

struct direct_cq {
    const struct mlx5_cqe64 *ring;
    volatile uint32_t *record;
    uint32_t entries;
    uint32_t consumed;
    bool stamped;
    struct direct_qp *usual;             /* of the latest CQE */
    uint64_t usual_number;               /* as it stands in a CQE's last word */
    struct direct_qp *pairs[PAIR_SLOTS]; /* each in the first free slot from its number on */
    uint64_t timestamps[];
};

/* Whole words, so that the copy to the register need not wait for several stores. */
INLINED void set_word(char *at, uint32_t first, uint32_t second)
{
    *(uint64_t *)at = htobe64((uint64_t)first << 32 | second);
}

INLINED void write_data_segment(char *at, uint32_t length, uint32_t key, uint64_t address)
{
    set_word(at, length, key);
    *(uint64_t *)(at + offsetof(struct mlx5_wqe_data_seg, addr)) = htobe64(address);
}

INLINED char *send_block(const struct direct_qp *qp, uint32_t block)
{
    return qp->sends.start + (size_t)(block & qp->sends.mask) * MLX5_SEND_WQE_BB;
}

static __attribute__((noinline)) uint32_t write_inline(const struct direct_qp *qp, char *at,
                                                       const char *bytes, uint32_t length)
{
    char *start = at + sizeof(struct mlx5_wqe_inl_data_seg);
    size_t room = send_block(qp, -1) + MLX5_SEND_WQE_BB - start;
    *(uint32_t *)at = htobe32(length | MLX5_INLINE_SEG);
    memcpy(start, bytes, length < room ? length : room);
    if (unlikely(length > room))
        memcpy(qp->sends.start, bytes + room, length - room);
    return (start - at + length + SEGMENT - 1) / SEGMENT;
}

/* Returns the WQE's length in segments, or 0 if the request cannot be posted. */
INLINED uint32_t write_send(struct direct_qp *qp, const struct ibv_send_wr *wr, uint32_t block,
                            uint32_t total)
{
    char *wqe = send_block(qp, block);
    const struct ibv_sge *buffer = wr->sg_list;
    uint32_t opcode = MLX5_OPCODE_SEND, segments = 1, length = buffer->length;
    if (unlikely(wr->opcode != IBV_WR_SEND)) {
        if (unlikely(wr->opcode != IBV_WR_RDMA_WRITE && wr->opcode != IBV_WR_RDMA_READ))
            return 0;
        opcode = wr->opcode == IBV_WR_RDMA_WRITE ? MLX5_OPCODE_RDMA_WRITE : MLX5_OPCODE_RDMA_READ;
        *(uint64_t *)(wqe + SEGMENT) = htobe64(wr->wr.rdma.remote_addr);
        set_word(wqe + SEGMENT + offsetof(struct mlx5_wqe_raddr_seg, rkey), wr->wr.rdma.rkey, 0);
        segments++;
    }
    if (unlikely((int32_t)length <= 0)) {
        if (length)
            return 0;
    } else if (likely(!(wr->send_flags & IBV_SEND_INLINE))) {
        write_data_segment(wqe + segments++ * SEGMENT, length, buffer->lkey, buffer->addr);
    } else if (length <= qp->inline_bytes) {
        segments += write_inline(qp, wqe + segments * SEGMENT, (const char *)buffer->addr, length);
    } else {
        return 0;
    }
    set_word(wqe, (block & 0xffff) << 8 | opcode, qp->number << 8 | segments);
    set_word(wqe + 8, wr->send_flags & IBV_SEND_SIGNALED ? MLX5_WQE_CTRL_CQ_UPDATE : 0, 0);
    struct note *note = &qp->notes[block & qp->sends.mask];
    note->id = wr->wr_id;
    note->posted_with = total;
    return segments;
}

INLINED void ring_doorbell(struct direct_qp *qp, uint32_t block, uint32_t end, bool blue_flame)
{
    volatile uint64_t *to = (uint64_t *)(qp->bf_register + qp->bf_offset);
    __atomic_exchange_n(qp->sends.record, htobe32(end & 0xffff), __ATOMIC_SEQ_CST);
    compiler_barrier();
    if (likely(blue_flame)) {
        do {
            const uint64_t *from = (uint64_t *)send_block(qp, block);
#pragma GCC unroll 8
            for (int i = 0; i < MLX5_SEND_WQE_BB / 8; i++)
                *to++ = from[i];
        } while (unlikely(++block != end));
    } else {
        *to = *(uint64_t *)send_block(qp, block);
    }
    full_fence();
    qp->bf_offset ^= qp->bf_half;
}

/* These three have the signatures of the verbs, but take a direct_qp or a direct_cq. */
INLINED int ring_post_send(void *state, struct ibv_send_wr *first, struct ibv_send_wr **bad)
{
    struct direct_qp *qp = state;
    uint32_t total = qp->sends.posted, block = qp->next_block, last_block, segments;
    const struct ibv_send_wr *wr = first;
    (void)bad;
    do {
        if (unlikely(total - qp->sends.completed >= qp->sends.capacity))
            return ENOMEM;
        segments = write_send(qp, wr, block, ++total);
        if (unlikely(!segments))
            return EINVAL;
        last_block = block;
        block += (segments * SEGMENT + MLX5_SEND_WQE_BB - 1) / MLX5_SEND_WQE_BB;
    } while ((wr = wr->next));
    qp->sends.posted = total;
    qp->next_block = block;
    bool blue_flame =
        likely(!first->next) && likely(segments > 1) && likely(segments <= qp->most_bf_segments);
    if (unlikely(qp->bf_only_inline))
        blue_flame &= first->send_flags & IBV_SEND_INLINE && first->num_sge;
    ring_doorbell(qp, last_block, block, blue_flame);
    return 0;
}

INLINED int ring_post_recv(void *state, struct ibv_recv_wr *wr, struct ibv_recv_wr **bad)
{
    struct ring *ring = &((struct direct_qp *)state)->receives;
    uint64_t *ids = ((struct direct_qp *)state)->receive_ids;
    uint32_t total = ring->posted;
    (void)bad;
    do {
        if (unlikely(total - ring->completed >= ring->capacity))
            return ENOMEM;
        const struct ibv_sge *buffer = wr->sg_list;
        size_t slot = total++ & ring->mask;
        if (unlikely(!buffer->length))
            write_data_segment(ring->start + slot * SEGMENT, 0, MLX5_INVALID_LKEY, 0);
        else
            write_data_segment(ring->start + slot * SEGMENT, buffer->length, buffer->lkey, buffer->addr);
        ids[slot] = wr->wr_id;
    } while ((wr = wr->next));
    ring->posted = total;
    compiler_barrier();
    *ring->record = htobe32(total & 0xffff);
    return 0;
}

INLINED struct direct_qp **slot_of(struct direct_cq *cq, uint32_t number)
{
    uint32_t slot = number % PAIR_SLOTS;
    while (cq->pairs[slot] && unlikely(cq->pairs[slot]->number != number))
        slot = (slot + 1) % PAIR_SLOTS;
    return &cq->pairs[slot];
}

/* A CQE's last word has the WQE's opcode, the queue pair's number, the WQE's counter and op_own. */
#define NUMBER_SHIFT 32
#define SUMMARY                                                                                              \
    (0xffffffull << NUMBER_SHIFT | 0xf0 | MLX5_INLINE_SCATTER_32 | MLX5_INLINE_SCATTER_64 |                  \
     MLX5_CQE_OWNER_MASK)

INLINED void complete_send(struct direct_qp *qp, uint64_t last, struct ibv_wc *wc)
{
    uint32_t block = last >> 16 & 0xffff & qp->sends.mask, opcode = last >> 56;
    qp->sends.completed = qp->notes[block].posted_with;
    wc->wr_id = qp->notes[block].id;
    if (unlikely(opcode != MLX5_OPCODE_SEND))
        wc->opcode = opcode == MLX5_OPCODE_RDMA_WRITE ? IBV_WC_RDMA_WRITE : IBV_WC_RDMA_READ;
    else
        wc->opcode = IBV_WC_SEND;
}

INLINED void complete_receive(struct direct_qp *qp, enum ibv_wc_opcode opcode, struct ibv_wc *wc)
{
    wc->wr_id = qp->receive_ids[qp->receives.completed++ & qp->receives.mask];
    wc->opcode = opcode;
}

/* For all but a success of the usual queue pair. Returns false for a CQE of an unknown kind. */
bool read_any_cqe(struct direct_cq *cq, const struct mlx5_cqe64 *cqe, uint64_t last, struct ibv_wc *wc)
    __attribute__((visibility("hidden"), cold));

INLINED int ring_poll_cq(void *state, int capacity, struct ibv_wc *completions)
{
    struct direct_cq *cq = state;
    uint32_t next = cq->consumed;
    int found = 0;
    do {
        const struct mlx5_cqe64 *cqe = &cq->ring[next & (cq->entries - 1)];
        uint64_t last = be64toh(__atomic_load_n((const uint64_t *)&cqe->sop_drop_qpn, __ATOMIC_ACQUIRE));
        uint64_t kind = (last & SUMMARY) ^ cq->usual_number ^ !!(next & cq->entries);
        struct ibv_wc *wc = &completions[found];
        if (likely(kind == MLX5_CQE_REQ << 4)) {
            complete_send(cq->usual, last, wc);
            wc->status = IBV_WC_SUCCESS;
        } else if (kind == MLX5_CQE_RESP_SEND << 4) {
            complete_receive(cq->usual, IBV_WC_RECV, wc);
            wc->status = IBV_WC_SUCCESS;
        } else if (kind & MLX5_CQE_OWNER_MASK || (uint8_t)last >> 4 == MLX5_CQE_INVALID) {
            break;
        } else if (!read_any_cqe(cq, cqe, last, wc)) {
            return -EIO;
        }
        wc->qp_num = last >> NUMBER_SHIFT & 0xffffff;
        wc->byte_len = be32toh(cqe->byte_cnt);
        if (unlikely(cq->stamped))
            cq->timestamps[found] = be64toh(cqe->timestamp);
        next++;
    } while (++found < capacity);
    cq->consumed = next;
    compiler_barrier();
    *cq->record = htobe32(next & 0xffffff);
    return found;
}

#endif
