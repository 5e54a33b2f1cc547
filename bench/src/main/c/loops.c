/* The C twin of the primitives that use no queue, each loop entered once for a whole invocation. */
#include "twins.h"

#include <string.h>

/* CBinding fills these structs as arrays of longs, in this order. */
struct regions {
    reg_mr_function reg_mr;
    dereg_mr_function dereg_mr;
    struct ibv_pd *pd;
    char *start;
    size_t stride;
    size_t size;
    uint64_t access;
    struct ibv_mr *held[];
};

int64_t twin_register(struct regions *r, int64_t count)
{
    for (int64_t i = 0; i < count; i++) {
        char *start = r->start + i * r->stride;
        r->held[i] = r->reg_mr(r->pd, start, r->size, (uintptr_t)start, r->access);
        if (unlikely(!r->held[i]))
            return fail(REG_MR, errno);
    }
    return 0;
}

int64_t twin_deregister(struct regions *r, int64_t count)
{
    for (int64_t i = 0; i < count; i++) {
        int status = r->dereg_mr(r->held[i]);
        if (unlikely(status))
            return fail(DEREG_MR, status);
    }
    return 0;
}

struct copy {
    const char *from;
    void *to;
    size_t size;
    size_t stride;
    size_t end;
};

int64_t twin_copy(const struct copy *c, int64_t count)
{
    size_t offset = 0;
    for (int64_t i = 0; i < count; i++) {
        memcpy(c->to, c->from + offset, c->size);
        offset = offset + c->stride == c->end ? 0 : offset + c->stride;
        /* Or the compiler could drop all copies but one. */
        __asm__ volatile("" ::: "memory");
    }
    return 0;
}

struct rule {
    struct ibv_flow_attr *attributes;
    struct ibv_flow *flow;
};

int64_t twin_create_flows(struct rule *rules, int64_t count, struct ibv_qp *qp)
{
    for (struct rule *rule = rules; rule < rules + count; rule++) {
        rule->flow = ibv_create_flow(qp, rule->attributes);
        if (unlikely(!rule->flow))
            return fail(CREATE_FLOW, errno);
    }
    return 0;
}

int64_t twin_destroy_flows(const struct rule *rules, int64_t count)
{
    for (const struct rule *rule = rules; rule < rules + count; rule++) {
        int status = ibv_destroy_flow(rule->flow);
        if (unlikely(status))
            return fail(DESTROY_FLOW, status);
    }
    return 0;
}

int64_t twin_call(void (*function)(uint64_t), int64_t calls, uint64_t argument)
{
    for (int64_t i = 0; i < calls; i++)
        function(argument);
    return 0;
}

/* A chain of dependent multiplications, whose time follows the core's clock and nothing else. */
int64_t twin_spin(uint64_t value, int64_t steps)
{
    for (int64_t i = 0; i < steps; i++) {
        value *= value;
        __asm__ volatile("" : "+r"(value));
    }
    return 0;
}

/* For the self-check: four instructions a step, whatever the compiler. */
int64_t twin_no_ops(int64_t steps)
{
    if (steps > 0)
        __asm__ volatile("1: nop; nop; dec %0; jnz 1b" : "+r"(steps) : : "cc");
    return 0;
}

/* For the self-check: much time in few instructions. */
int64_t twin_fences(int64_t steps)
{
    for (int64_t i = 0; i < steps; i++)
        __asm__ volatile("mfence; lfence" ::: "memory");
    return 0;
}
