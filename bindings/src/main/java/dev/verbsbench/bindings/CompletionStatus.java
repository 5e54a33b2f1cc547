package dev.verbsbench.bindings;

import java.util.List;

/** Words for {@code ibv_wc_status}. */
public final class CompletionStatus {
    /** {@code IBV_WC_SUCCESS}. */
    public static final int SUCCESS = 0;

    static final List<String> NAMES = List.of(
            "SUCCESS",
            "LOC_LEN_ERR",
            "LOC_QP_OP_ERR",
            "LOC_EEC_OP_ERR",
            "LOC_PROT_ERR",
            "WR_FLUSH_ERR",
            "MW_BIND_ERR",
            "BAD_RESP_ERR",
            "LOC_ACCESS_ERR",
            "REM_INV_REQ_ERR",
            "REM_ACCESS_ERR",
            "REM_OP_ERR",
            "RETRY_EXC_ERR",
            "RNR_RETRY_EXC_ERR",
            "LOC_RDD_VIOL_ERR",
            "REM_INV_RD_REQ_ERR",
            "REM_ABORT_ERR",
            "INV_EECN_ERR",
            "INV_EEC_STATE_ERR",
            "FATAL_ERR",
            "RESP_TIMEOUT_ERR",
            "GENERAL_ERR");

    private CompletionStatus() {}

    /** The status's name in {@code verbs.h}. */
    public static String name(int status) {
        return status >= 0 && status < NAMES.size() ? "IBV_WC_" + NAMES.get(status) : "status " + status;
    }

    /** The exception for a failed completion, with its likely cause. */
    public static VerbsException failure(int status) {
        String cause = switch (name(status)) {
            case "IBV_WC_RETRY_EXC_ERR" ->
                ": the peer did not answer; it is gone, the link is down, or the LID or GID is wrong";
            case "IBV_WC_RNR_RETRY_EXC_ERR" -> ": the peer had no receive posted";
            case "IBV_WC_WR_FLUSH_ERR" -> ": an earlier error had stopped the queue pair";
            case "IBV_WC_LOC_LEN_ERR", "IBV_WC_REM_INV_REQ_ERR" ->
                ": the message may be longer than the receive buffer";
            case "IBV_WC_LOC_PROT_ERR" ->
                ": the buffer is not in a region of this protection domain with the access needed";
            default -> "";
        };
        return new VerbsException("ibv_poll_cq", "a work request completed with " + name(status) + cause);
    }
}
