/* What the native loops and the JNI methods share. */
#ifndef VERBSBENCH_TWINS_H
#define VERBSBENCH_TWINS_H

#include <errno.h>
#include <infiniband/verbs.h>
#include <poll.h>
#include <stdbool.h>
#include <time.h>

#define POLLS_PER_CHECK 4096
#define unlikely(condition) __builtin_expect(!!(condition), 0)

/* The data-path loops are compiled twice: to call the driver, and in direct.c to use the rings. */
#ifdef DIRECT
#define LOOP(name) direct_##name
#define VERB(name, drivers) ring_##name
#else
#define LOOP(name) twin_##name
#define VERB(name, drivers) drivers
#endif

typedef struct ibv_mr *(*reg_mr_function)(struct ibv_pd *, void *, size_t, uint64_t, unsigned int);
typedef int (*dereg_mr_function)(struct ibv_mr *);

/* A loop returns a count, or a failure with its value, negated. CBinding knows this order. */
enum failure {
    POST_SEND = 1,
    POST_RECV,
    POLL_CQ,
    STATUS,
    TIMEOUT,
    START_POLL,
    NOT_EMPTY,
    LENGTH,
    REG_MR,
    DEREG_MR,
    WR_COMPLETE,
    NOTIFY,
    GET_EVENT,
    CREATE_FLOW,
    DESTROY_FLOW
};

static inline int64_t fail(enum failure failure, int value)
{
    return -((int64_t)failure << 32 | (uint32_t)value);
}

/* The clock of System.nanoTime. */
static inline int64_t now_ns(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000000 + time.tv_nsec;
}

struct wait {
    uint64_t idle_polls;
    int64_t since;
};

static __attribute__((noinline, unused)) bool past_deadline(struct wait *wait, int64_t timeout_ns)
{
    int64_t now = now_ns();
    if (wait->idle_polls == POLLS_PER_CHECK)
        wait->since = now;
    return now - wait->since > timeout_ns;
}

/* A channel whose descriptor does not block, with the functions of the library that made it. */
struct sleeper {
    struct ibv_comp_channel *channel;
    int (*get_cq_event)(struct ibv_comp_channel *, struct ibv_cq **, void **);
    void (*ack_cq_events)(struct ibv_cq *, unsigned int);
};

/* Returns 1 after an event, 0 when none came, or errno negated. */
static inline int await_event(const struct sleeper *sleeper, int millis)
{
    struct pollfd watched = {.fd = sleeper->channel->fd, .events = POLLIN};
    struct ibv_cq *cq;
    void *context;
    int ready = poll(&watched, 1, millis);
    if (ready == 0)
        return 0;
    if (ready < 0 || sleeper->get_cq_event(sleeper->channel, &cq, &context))
        return errno == EINTR || errno == EAGAIN ? 0 : -errno;
    sleeper->ack_cq_events(cq, 1);
    return 1;
}

#endif
