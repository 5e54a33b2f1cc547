package dev.verbsbench.bench.fork.counters;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openjdk.jmh.results.ScalarResult;

class PortCountersTest {
    @TempDir
    Path folder;

    private PortCounters port() {
        return new PortCounters("nic port 1", folder);
    }

    /** Takes words such as {@code counters/link_downed=1}. */
    private CounterValues set(String counters) throws IOException {
        for (String counter : counters.split(" ", -1)) {
            String[] parts = counter.split("=", 2);
            Files.createDirectories(folder.resolve(parts[0]).getParent());
            Files.writeString(folder.resolve(parts[0]), parts[1] + "\n");
        }
        return port().read();
    }

    private Map<String, Double> changes(String options, String from, String to) throws Exception {
        return new PortProfiler(options)
                .changes(set(from), set(to)).stream()
                        .collect(Collectors.toMap(ScalarResult::getLabel, ScalarResult::getScore));
    }

    @Test
    void wordsBecomeBytesAndTrafficIsCountedOnce() throws Exception {
        assertThat(changes(
                        "",
                        "counters/port_xmit_data=4294967000 hw_counters/tx_bytes=0 hw_counters/rcvd_pkts=5"
                                + " hw_counters/packet_seq_err=1 hw_counters/duplicate_request=0 counters/symbol_error=N/A",
                        "counters/port_xmit_data=4294968000 hw_counters/tx_bytes=4000 hw_counters/rcvd_pkts=12"
                                + " hw_counters/packet_seq_err=3 hw_counters/duplicate_request=1"))
                .isEqualTo(Map.of("port.tx.bytes", 4000.0, "port.rx.packets", 7.0, "port.retransmits", 3.0));
    }

    @Test
    void fullAndWrappedCountersAreUnknownAndNeverZero() throws Exception {
        assertThat(changes(
                        "",
                        "counters/port_xmit_data=4294967295 counters/port_rcv_data=4294967000 counters/symbol_error=65535"
                                + " counters/link_downed=0 hw_counters/out_of_buffer=4294967290 hw_counters/sent_pkts=1",
                        "counters/port_rcv_data=4294967295 hw_counters/out_of_buffer=3 hw_counters/sent_pkts=N/A"))
                .containsOnlyKeys("port.tx.bytes", "port.rx.bytes", "port.errors", "port.rnr", "port.tx.packets")
                .allSatisfy((_, change) -> assertThat(change).isNaN());
    }

    @Test
    void allAddsEveryCounterExactly() throws Exception {
        assertThat(changes(
                        "all",
                        "hw_counters/lifespan=1 hw_counters/odd=18446744073709551000",
                        "hw_counters/odd=18446744073709551003"))
                .isEqualTo(Map.of("port.counter.odd", 3.0));
    }

    @Test
    void theWatchBlamesOnlyTheRowsDuringWhichErrorsMoved() throws IOException {
        set("counters/symbol_error=7 counters/link_downed=255 counters/local_link_integrity_errors=14"
                + " hw_counters/out_of_buffer=9 counters/port_xmit_data=0");
        PortErrors watch = new PortErrors(port());
        set("counters/port_xmit_data=100");
        watch.after("quiet");
        set("counters/symbol_error=9 counters/local_link_integrity_errors=15 hw_counters/out_of_buffer=1");
        watch.after("noisy");
        watch.after("quiet again");

        assertThat(watch.warnings()).hasSize(2);
        assertThat(watch.warnings().getFirst()).contains("are full", "link_downed");
        assertThat(watch.warnings().getLast())
                .startsWith("noisy:")
                .contains("symbol_error +2", "integrity_errors filled up", "out_of_buffer wrapped or was reset");
    }

    @Test
    void congestionAndExhaustedRetriesAreSummedAndWarnedOfSeparately() throws Exception {
        String counters =
                "hw_counters/rp_cnp_handled=# hw_counters/np_cnp_sent=# hw_counters/np_ecn_marked_roce_packets=#"
                        + " hw_counters/req_transport_retries_exceeded=# hw_counters/req_rnr_retries_exceeded=#";
        assertThat(changes("", counters.replace('#', '1'), counters.replace('#', '3')))
                .isEqualTo(Map.of("port.congestion", 6.0, "port.errors", 4.0));
        PortErrors watch = new PortErrors(port());
        set("hw_counters/rp_cnp_handled=8");
        watch.after("congested");
        set("hw_counters/req_rnr_retries_exceeded=4");
        watch.after("failed");
        assertThat(watch.warnings())
                .satisfiesExactly(
                        first -> assertThat(first).contains("congested: congestion counters", "rp_cnp_handled +5"),
                        second -> assertThat(second).contains("failed: error counters", "req_rnr_retries_exceeded +1"));
    }

    @Test
    void aPortWithoutFreshCountersIsRefused() throws IOException {
        assertThatThrownBy(port()::require).hasMessageContaining("has no counters");
        Files.writeString(Files.createDirectory(folder.resolve("hw_counters")).resolve("lifespan"), "5000\n");
        assertThatThrownBy(port()::require).hasMessageContaining("only every 5000 ms");
    }
}
