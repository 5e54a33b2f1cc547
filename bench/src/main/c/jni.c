/* JNI at its cheapest: static methods, primitive arguments, no call back into the JVM, and a tail call to the
 * verb. */
#include "twins.h"

#include <jni.h>

#define NATIVE(type, name, ...)                                                                              \
    JNIEXPORT type JNICALL Java_dev_verbsbench_bench_binding_loops_JniBinding_##name(                        \
        __attribute__((unused)) JNIEnv *env, __attribute__((unused)) jclass owner, __VA_ARGS__)

NATIVE(jint, postSend, jlong qp, jlong wr, jlong bad)
{
    return ibv_post_send((struct ibv_qp *)qp, (struct ibv_send_wr *)wr, (struct ibv_send_wr **)bad);
}

NATIVE(jint, postRecv, jlong qp, jlong wr, jlong bad)
{
    return ibv_post_recv((struct ibv_qp *)qp, (struct ibv_recv_wr *)wr, (struct ibv_recv_wr **)bad);
}

NATIVE(jint, pollCq, jlong cq, jint entries, jlong completions)
{
    return ibv_poll_cq((struct ibv_cq *)cq, entries, (struct ibv_wc *)completions);
}

NATIVE(jint, startPoll, jlong cq, jlong attributes)
{
    return ibv_start_poll((struct ibv_cq_ex *)cq, (struct ibv_poll_cq_attr *)attributes);
}

NATIVE(jlong, readCompletionTs, jlong cq)
{
    return ibv_wc_read_completion_ts((struct ibv_cq_ex *)cq);
}

NATIVE(void, endPoll, jlong cq)
{
    ibv_end_poll((struct ibv_cq_ex *)cq);
}

/* Returns the region, or errno negated. */
NATIVE(jlong, regMr, jlong function, jlong pd, jlong start, jlong size, jint access)
{
    struct ibv_mr *mr = ((reg_mr_function)function)((struct ibv_pd *)pd, (void *)start, size, start, access);
    return mr ? (jlong)mr : -errno;
}

NATIVE(jint, deregMr, jlong function, jlong mr)
{
    return ((dereg_mr_function)function)((struct ibv_mr *)mr);
}

NATIVE(void, nothing, jlong unused)
{
    (void)unused;
}

NATIVE(jlong, createFlow, jlong qp, jlong attributes)
{
    struct ibv_flow *flow = ibv_create_flow((struct ibv_qp *)qp, (struct ibv_flow_attr *)attributes);
    return flow ? (jlong)flow : -errno;
}

NATIVE(jint, destroyFlow, jlong flow)
{
    return ibv_destroy_flow((struct ibv_flow *)flow);
}

#define BUILDER ((struct ibv_qp_ex *)builder)

NATIVE(jint, postSrqRecv, jlong srq, jlong wr, jlong bad)
{
    return ibv_post_srq_recv((struct ibv_srq *)srq, (struct ibv_recv_wr *)wr, (struct ibv_recv_wr **)bad);
}

NATIVE(jint, reqNotifyCq, jlong cq)
{
    return ibv_req_notify_cq((struct ibv_cq *)cq, 0);
}

NATIVE(jint, awaitEvent, jlong sleeper, jint millis)
{
    return await_event((struct sleeper *)sleeper, millis);
}

NATIVE(void, wrStart, jlong builder)
{
    ibv_wr_start(BUILDER);
}

NATIVE(void, wrSend, jlong builder)
{
    ibv_wr_send(BUILDER);
}

NATIVE(void, wrWrite, jlong builder, jint key, jlong address)
{
    ibv_wr_rdma_write(BUILDER, key, address);
}

NATIVE(void, wrRead, jlong builder, jint key, jlong address)
{
    ibv_wr_rdma_read(BUILDER, key, address);
}

NATIVE(void, wrFetchAdd, jlong builder, jint key, jlong address, jlong add)
{
    ibv_wr_atomic_fetch_add(BUILDER, key, address, add);
}

NATIVE(void, wrCompareSwap, jlong builder, jint key, jlong address, jlong compare, jlong swap)
{
    ibv_wr_atomic_cmp_swp(BUILDER, key, address, compare, swap);
}

NATIVE(void, wrSetUdAddr, jlong builder, jlong handle, jint qpn, jint qkey)
{
    ibv_wr_set_ud_addr(BUILDER, (struct ibv_ah *)handle, qpn, qkey);
}

NATIVE(void, wrSetSge, jlong builder, jint key, jlong address, jint length)
{
    ibv_wr_set_sge(BUILDER, key, address, length);
}

NATIVE(void, wrSetInlineData, jlong builder, jlong address, jint length)
{
    ibv_wr_set_inline_data(BUILDER, (void *)address, length);
}

NATIVE(jint, wrComplete, jlong builder)
{
    return ibv_wr_complete(BUILDER);
}
