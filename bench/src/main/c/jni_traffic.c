/* The verbs of the latency and bandwidth loops through JNI, in the manner of jni.c: one method for each. */
#include "twins.h"
#include <jni.h>

#define NATIVE(type, name, ...)                                                                              \
    JNIEXPORT type JNICALL Java_dev_verbsbench_bench_verbs_traffic_JniTraffic_##name(                     \
        __attribute__((unused)) JNIEnv *env, __attribute__((unused)) jclass owner, __VA_ARGS__)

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
