/* PollDeadline in C, for the twins of code that waits with it. */
#ifndef VERBSBENCH_DEADLINE_H
#define VERBSBENCH_DEADLINE_H

#include "twins.h"
#include <sched.h>

struct deadline {
    int64_t timeout_ns;
    const volatile int32_t *stop; /* turns 1 when the control connection fails; null without one */
};

/* Counts a poll that found nothing. Only a long wait yields, in case both ends share a CPU. */
static inline bool must_give_up(const struct deadline *deadline, struct wait *wait)
{
    if (++wait->idle_polls % POLLS_PER_CHECK)
        return false;
    if ((deadline->stop && *deadline->stop) || past_deadline(wait, deadline->timeout_ns))
        return true;
    sched_yield();
    return false;
}

#endif
