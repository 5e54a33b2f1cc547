package dev.verbsbench.bindings;

import java.util.List;

/** The names and likely causes of the values of {@code ibv_wc_status}. */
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

    /** The exception for a failed completion, with its likely causes. {@link CompletionQueue#failure} adds the attributes. */
    public static VerbsException failure(int status) {
        return failure(status, List.of());
    }

    static VerbsException failure(int status, List<String> details) {
        return new VerbsException(
                "ibv_poll_cq",
                "a work request completed with " + name(status) + ": " + causes(status)
                        + (details.isEmpty() ? "" : " (" + String.join(", ", details) + ")"));
    }

    private static String causes(int status) {
        return switch (name(status).replace("IBV_WC_", "")) {
            case "SUCCESS" -> "nothing failed";
            case "LOC_LEN_ERR" ->
                "the message may be longer than the receive buffer, than the port allows or, as a datagram, than the MTU";
            case "LOC_QP_OP_ERR" ->
                "the request does not suit the queue pair: its opcode, its number of buffers or, on Soft-RoCE, its key";
            case "LOC_PROT_ERR" -> "the buffer is not in a region of this protection domain with the access needed";
            case "WR_FLUSH_ERR" ->
                "an earlier error had stopped the queue pair, or its peer disconnected; the first failure at either end has the cause";
            case "MW_BIND_ERR" -> "the memory window does not fit its region, or the region does not allow binding";
            case "BAD_RESP_ERR" ->
                "the answer does not fit the request; the ends may differ in MTU, or an earlier connection had this QP number";
            case "LOC_ACCESS_ERR" -> "the peer wrote with immediate data to memory here that does not allow it";
            case "REM_INV_REQ_ERR" ->
                "the message may be longer than the receive buffer; or the peer's queue pair does not allow the operation,"
                        + " serves fewer reads at a time or has another MTU, or an atomic is not aligned to 8 bytes";
            case "REM_ACCESS_ERR" ->
                "the remote key is wrong or stale, the range is outside the peer's region, or that lacks the remote access needed";
            case "REM_OP_ERR" ->
                "the peer could not carry it out, usually since its receive buffer is not in a writable region; its own completion says more";
            case "RETRY_EXC_ERR" ->
                "the peer did not answer; it is gone, the link is down, or the LID or GID is wrong; or else the QP number"
                        + " or PSN is wrong, or the network drops packets of this MTU or to RoCE v2's UDP port 4791";
            case "RNR_RETRY_EXC_ERR" -> "the peer had no receive posted, for as long as rnr_retry allows";
            case "REM_ABORT_ERR" -> "the peer gave the operation up; its queue pair may have been stopped or destroyed";
            case "LOC_EEC_OP_ERR", "LOC_RDD_VIOL_ERR", "REM_INV_RD_REQ_ERR", "INV_EECN_ERR", "INV_EEC_STATE_ERR" ->
                "this belongs to reliable datagrams, which are not in use, so suspect the provider or the firmware and see dmesg";
            case "FATAL_ERR" -> "the device failed or was reset; see dmesg";
            case "RESP_TIMEOUT_ERR" -> "no response came in time; the peer is gone, or the path is down or congested";
            case "GENERAL_ERR" ->
                "the provider has no closer status; see dmesg or, for the built-in device, its line on standard error";
            default -> "this status is newer than these bindings; look it up under ibv_wc_status in verbs.h";
        };
    }
}
