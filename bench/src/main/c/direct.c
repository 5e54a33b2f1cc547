/* c-direct: the C twin's loops once more, on the rings of an mlx5 device. CDirectAccess is the other half. */
#define _GNU_SOURCE
#define DIRECT
#include "rings.h"

#include <dlfcn.h>
#include <stdlib.h>

#include "queues.c"
#include "traffic.c"

/* CDirectAccess fills this as an array of longs, in this order. */
struct direct_qp_settings {
    struct direct_cq *send_cq;
    struct direct_cq *receive_cq;
    int64_t sends;
    int64_t receives;
    int64_t inline_bytes;
};

static enum ibv_wc_status status_of_syndrome(uint8_t syndrome)
{
    static const uint8_t statuses[UINT8_MAX + 1] = {
        [MLX5_CQE_SYNDROME_LOCAL_LENGTH_ERR] = IBV_WC_LOC_LEN_ERR,
        [MLX5_CQE_SYNDROME_LOCAL_QP_OP_ERR] = IBV_WC_LOC_QP_OP_ERR,
        [MLX5_CQE_SYNDROME_LOCAL_PROT_ERR] = IBV_WC_LOC_PROT_ERR,
        [MLX5_CQE_SYNDROME_WR_FLUSH_ERR] = IBV_WC_WR_FLUSH_ERR,
        [MLX5_CQE_SYNDROME_MW_BIND_ERR] = IBV_WC_MW_BIND_ERR,
        [MLX5_CQE_SYNDROME_BAD_RESP_ERR] = IBV_WC_BAD_RESP_ERR,
        [MLX5_CQE_SYNDROME_LOCAL_ACCESS_ERR] = IBV_WC_LOC_ACCESS_ERR,
        [MLX5_CQE_SYNDROME_REMOTE_INVAL_REQ_ERR] = IBV_WC_REM_INV_REQ_ERR,
        [MLX5_CQE_SYNDROME_REMOTE_ACCESS_ERR] = IBV_WC_REM_ACCESS_ERR,
        [MLX5_CQE_SYNDROME_REMOTE_OP_ERR] = IBV_WC_REM_OP_ERR,
        [MLX5_CQE_SYNDROME_TRANSPORT_RETRY_EXC_ERR] = IBV_WC_RETRY_EXC_ERR,
        [MLX5_CQE_SYNDROME_RNR_RETRY_EXC_ERR] = IBV_WC_RNR_RETRY_EXC_ERR,
        [MLX5_CQE_SYNDROME_REMOTE_ABORTED_ERR] = IBV_WC_REM_ABORT_ERR};
    return statuses[syndrome] ? statuses[syndrome] : IBV_WC_GENERAL_ERR;
}

bool read_any_cqe(struct direct_cq *cq, const struct mlx5_cqe64 *cqe, uint64_t last, struct ibv_wc *wc)
{
    struct direct_qp *qp = *slot_of(cq, last >> NUMBER_SHIFT & 0xffffff);
    uint8_t kind = (uint8_t)last >> 4;
    if (!qp || last & (MLX5_INLINE_SCATTER_32 | MLX5_INLINE_SCATTER_64))
        return false;
    cq->usual = qp;
    cq->usual_number = (uint64_t)qp->number << NUMBER_SHIFT;
    if (kind == MLX5_CQE_REQ || kind == MLX5_CQE_REQ_ERR)
        complete_send(qp, last, wc);
    else if (kind <= MLX5_CQE_RESP_SEND_INV || kind == MLX5_CQE_RESP_ERR)
        complete_receive(qp, kind == MLX5_CQE_RESP_WR_IMM ? IBV_WC_RECV_RDMA_WITH_IMM : IBV_WC_RECV, wc);
    else
        return false;
    wc->status = IBV_WC_SUCCESS;
    if (kind == MLX5_CQE_REQ_ERR || kind == MLX5_CQE_RESP_ERR) {
        wc->status = status_of_syndrome(((const struct mlx5_err_cqe *)cqe)->syndrome);
        wc->vendor_err = ((const struct mlx5_err_cqe *)cqe)->vendor_err_synd;
    }
    return true;
}

/* mlx5dv_init_obj, from the library that has the device's own verbs. */
static bool describe(const struct ibv_context *context, struct mlx5dv_obj *object, uint64_t type)
{
    Dl_info driver;
    void *library = dladdr(context->ops.post_send, &driver) ? dlopen(driver.dli_fname, RTLD_NOW) : NULL;
    int (*init_obj)(struct mlx5dv_obj *, uint64_t) = library ? dlsym(library, "mlx5dv_init_obj") : NULL;
    return init_obj && !init_obj(object, type);
}

/* Java has created the queues, and has refused the layouts that rings.h does not know. */
struct direct_cq *direct_open_cq(struct ibv_cq *verbs, bool stamped)
{
    struct mlx5dv_cq layout = {0};
    if (!describe(verbs->context, &(struct mlx5dv_obj){.cq = {verbs, &layout}}, MLX5DV_OBJ_CQ))
        return NULL;
    struct direct_cq *cq = calloc(1, sizeof *cq + layout.cqe_cnt * sizeof *cq->timestamps);
    if (cq)
        *cq = (struct direct_cq){.ring = layout.buf,
                                 .record = layout.dbrec,
                                 .entries = layout.cqe_cnt,
                                 .stamped = stamped,
                                 .usual_number = 1ull << 63 /* no CQE matches */};
    return cq;
}

struct direct_qp *direct_open_qp(struct ibv_qp *verbs, const struct direct_qp_settings *settings)
{
    struct mlx5dv_qp layout = {0};
    if (!describe(verbs->context, &(struct mlx5dv_obj){.qp = {verbs, &layout}}, MLX5DV_OBJ_QP))
        return NULL;
    size_t blocks = layout.sq.wqe_cnt, receives = layout.rq.wqe_cnt;
    struct direct_qp *qp = calloc(1, sizeof *qp + (2 * blocks + receives) * sizeof *qp->arrays);
    if (!qp)
        return NULL;
    const char *shut_up = getenv("MLX5_SHUT_UP_BF"), *prefer = getenv("MLX5_POST_SEND_PREFER_BF");
    *qp = (struct direct_qp){
        .sends = {layout.sq.buf, layout.dbrec + MLX5_SND_DBR, blocks - 1, settings->sends, 0, 0},
        .receives = {layout.rq.buf, layout.dbrec + MLX5_RCV_DBR, receives - 1, settings->receives, 0, 0},
        .notes = (struct note *)qp->arrays,
        .receive_ids = qp->arrays + 2 * blocks,
        .bf_register = layout.bf.reg,
        .bf_half = layout.bf.size,
        .most_bf_segments = shut_up && strcmp(shut_up, "0") ? 0 : layout.bf.size / SEGMENT,
        .bf_only_inline = prefer && !strcmp(prefer, "0"),
        .inline_bytes = settings->inline_bytes,
        .number = verbs->qp_num};
    *slot_of(settings->send_cq, qp->number) = *slot_of(settings->receive_cq, qp->number) = qp;
    return qp;
}

int64_t direct_free(void *state)
{
    free(state);
    return 0;
}

/* For the untimed steps. */
int64_t direct_post_send_list(struct direct_qp *qp, struct ibv_send_wr *list)
{
    return ring_post_send(qp, list, NULL);
}

int64_t direct_post_recv_list(struct direct_qp *qp, struct ibv_recv_wr *list)
{
    return ring_post_recv(qp, list, NULL);
}

int64_t direct_poll(struct direct_cq *cq, int64_t capacity, struct ibv_wc *completions)
{
    return ring_poll_cq(cq, capacity, completions);
}

/* One poll of one completion does what ibv_start_poll and ibv_end_poll do together. */
int64_t direct_poll_extended(const struct queues *shared, int64_t completions, uint64_t *stamps)
{
    const struct queues q = *shared;
    struct direct_cq *cq = (struct direct_cq *)q.receive_cq;
    struct wait wait = {0};
    for (int64_t i = 0; i < completions; i++) {
        int found;
        while (unlikely((found = ring_poll_cq(cq, 1, q.completions)) == 0))
            if (gave_up(&wait, &q))
                return fail(TIMEOUT, 0);
        if (unlikely(found < 0))
            return fail(POLL_CQ, found);
        if (unlikely(q.completions->status != IBV_WC_SUCCESS))
            return fail(STATUS, q.completions->status);
        if (stamps)
            stamps[i] = cq->timestamps[0];
    }
    return wait.idle_polls;
}
