/* Symbols for verbs that are inline functions, because JNA's direct mapping can bind nothing else. */
#include "twins.h"

int shim_post_send(struct ibv_qp *qp, struct ibv_send_wr *wr, struct ibv_send_wr **bad)
{
    return ibv_post_send(qp, wr, bad);
}

int shim_post_recv(struct ibv_qp *qp, struct ibv_recv_wr *wr, struct ibv_recv_wr **bad)
{
    return ibv_post_recv(qp, wr, bad);
}

int shim_poll_cq(struct ibv_cq *cq, int entries, struct ibv_wc *completions)
{
    return ibv_poll_cq(cq, entries, completions);
}

int shim_start_poll(struct ibv_cq_ex *cq, struct ibv_poll_cq_attr *attributes)
{
    return ibv_start_poll(cq, attributes);
}

uint64_t shim_read_completion_ts(struct ibv_cq_ex *cq)
{
    return ibv_wc_read_completion_ts(cq);
}

void shim_end_poll(struct ibv_cq_ex *cq)
{
    ibv_end_poll(cq);
}

/* What NativeCall calls. */
void shim_nothing(void *unused)
{
    (void)unused;
}
