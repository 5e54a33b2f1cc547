/* What jextract reads; includes.txt says which declarations it keeps. */
#include <fcntl.h>
#include <infiniband/verbs.h>
#include <netinet/tcp.h>
#include <rdma/rdma_cma.h>
#include <rdma/rsocket.h>
