/* What the three native ways to a verb share. */
#ifndef VERBSBENCH_TWINS_H
#define VERBSBENCH_TWINS_H

#include <errno.h>
#include <infiniband/verbs.h>

typedef struct ibv_mr *(*reg_mr_function)(struct ibv_pd *, void *, size_t, uint64_t, unsigned int);
typedef int (*dereg_mr_function)(struct ibv_mr *);

#endif
