package dev.verbsbench.bench.fork.counters;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** What a port's counters say, under the names that the InfiniBand standard and the drivers give them. */
enum CounterGroup {
    SENT_BYTES("tx.bytes", "B", "port_xmit_data tx_bytes sent_bytes"),
    RECEIVED_BYTES("rx.bytes", "B", "port_rcv_data rx_bytes rcvd_bytes"),
    SENT_PACKETS("tx.packets", "packets", "port_xmit_packets tx_pkts sent_pkts"),
    RECEIVED_PACKETS("rx.packets", "packets", "port_rcv_packets rx_pkts rcvd_pkts"),
    RETRANSMITS(
            "retransmits",
            "events",
            "duplicate_request out_of_sequence packet_seq_err implied_nak_seq_err local_ack_timeout_err"
                    + " roce_adp_retrans out_of_seq_request rcvd_seq_err completer_retry_err"),
    RNR("rnr", "events", "out_of_buffer rnr_nak_retry_err rcvd_rnr_err send_rnr_err"),
    // mlx5's *_cqe_error are left out: they count the requests that every orderly disconnect flushes.
    ERRORS(
            "errors",
            "events",
            "symbol_error link_error_recovery link_downed port_rcv_errors port_rcv_remote_physical_errors"
                    + " port_rcv_switch_relay_errors port_xmit_discards port_xmit_constraint_errors"
                    + " port_rcv_constraint_errors local_link_integrity_errors excessive_buffer_overrun_errors"
                    + " VL15_dropped req_remote_access_errors req_remote_invalid_request resp_local_length_error"
                    + " resp_remote_access_errors rx_icrc_encapsulated retry_exceeded_err retry_rnr_exceeded_err"
                    + " send_err req_transport_retries_exceeded req_rnr_retries_exceeded"),
    // mlx5's and irdma's. InfiniBand's port_xmit_wait is left out: it moves whenever a sender is faster than its
    // receiver.
    CONGESTION(
            "congestion",
            "events",
            "rp_cnp_handled rp_cnp_ignored np_cnp_sent np_ecn_marked_roce_packets cnpHandled cnpIgnored cnpSent RxECNMrkd");

    final String label;
    final String unit;
    private final String counters;

    CounterGroup(String label, String unit, String counters) {
        this.label = label;
        this.unit = unit;
        this.counters = counters;
    }

    boolean isError() {
        return this == RETRANSMITS || this == RNR || this == ERRORS;
    }

    /** Its counters among those of a port. The names for traffic all count the same packets, so only the first is taken. */
    List<String> among(Set<String> present) {
        return Stream.of(counters.split(" ", -1))
                .filter(present::contains)
                .limit(isError() || this == CONGESTION ? Long.MAX_VALUE : 1)
                .toList();
    }
}
