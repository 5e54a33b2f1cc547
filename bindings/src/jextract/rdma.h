/* What jextract reads; includes.txt says which declarations it keeps. */
#include <fcntl.h>
#include <infiniband/mlx5dv.h>
#include <infiniband/verbs.h>
#include <netinet/tcp.h>
#include <rdma/rdma_cma.h>
#include <rdma/rsocket.h>
#include <stddef.h>

/* jextract's class for this packed struct fails to load, so its offsets come as constants. */
enum {
    MLX5_CTRL_SIZE = sizeof(struct mlx5_wqe_ctrl_seg),
    MLX5_CTRL_OPCODE_OFFSET = offsetof(struct mlx5_wqe_ctrl_seg, opmod_idx_opcode),
    MLX5_CTRL_QPN_DS_OFFSET = offsetof(struct mlx5_wqe_ctrl_seg, qpn_ds),
    MLX5_CTRL_FLAGS_OFFSET = offsetof(struct mlx5_wqe_ctrl_seg, fm_ce_se),
};
