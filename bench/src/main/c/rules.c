/* The C twin and the JNI methods of the steering rule loops. RuleLoops is their mirror. */
#include "twins.h"

#include <jni.h>

#define NATIVE(type, name, ...)                                                                              \
    JNIEXPORT type JNICALL Java_dev_verbsbench_bench_verbs_raweth_RuleLoops_00024Jni_##name(            \
        __attribute__((unused)) JNIEnv *env, __attribute__((unused)) jclass owner, __VA_ARGS__)

struct rule {
    struct ibv_flow_attr *attributes;
    struct ibv_flow *flow;
};

/* Both loops return 0 or the error number. */
int64_t twin_create_flows(struct rule *rules, int64_t count, struct ibv_qp *qp)
{
    for (struct rule *rule = rules; rule < rules + count; rule++) {
        rule->flow = ibv_create_flow(qp, rule->attributes);
        if (unlikely(!rule->flow))
            return errno;
    }
    return 0;
}

int64_t twin_destroy_flows(const struct rule *rules, int64_t count)
{
    for (const struct rule *rule = rules; rule < rules + count; rule++) {
        int status = ibv_destroy_flow(rule->flow);
        if (unlikely(status))
            return status;
    }
    return 0;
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
