/* The data path's verbs are inline functions of the header, so nothing links to libibverbs. */
#include <errno.h>
#include <infiniband/verbs.h>
#include <jni.h>

#define NATIVE(type, name, ...)                                                                              \
    JNIEXPORT type JNICALL Java_com_example_ExampleBinding_##name(JNIEnv *env, jobject self, __VA_ARGS__)

NATIVE(jint, postSend, jlong qp, jlong wr, jlong bad)
{
    return ibv_post_send((struct ibv_qp *)qp, (struct ibv_send_wr *)wr, (struct ibv_send_wr **)bad);
}

NATIVE(jint, postRecv, jlong qp, jlong wr, jlong bad)
{
    return ibv_post_recv((struct ibv_qp *)qp, (struct ibv_recv_wr *)wr, (struct ibv_recv_wr **)bad);
}

NATIVE(jint, pollCq, jlong cq, jint entries, jlong wc)
{
    return ibv_poll_cq((struct ibv_cq *)cq, entries, (struct ibv_wc *)wc);
}

NATIVE(jlong, regMr, jlong function, jlong pd, jlong address, jlong length, jint access)
{
    typeof(ibv_reg_mr_iova2) *reg_mr = (void *)function;
    struct ibv_mr *mr = reg_mr((struct ibv_pd *)pd, (void *)address, length, address, access);
    return mr ? (jlong)mr : -errno;
}

NATIVE(jint, deregMr, jlong function, jlong mr)
{
    typeof(ibv_dereg_mr) *dereg_mr = (void *)function;
    return dereg_mr((struct ibv_mr *)mr);
}

NATIVE(void, emptyCall, jlong unused)
{
}
