/* JNI at its cheapest: static methods, primitive arguments, no call back into the JVM, and a tail call to the
 * verb. */
#include "twins.h"

#include <jni.h>

#define NATIVE(type, name, ...)                                                                              \
    JNIEXPORT type JNICALL Java_dev_verbsbench_bench_binding_JniBinding_##name(                     \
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
