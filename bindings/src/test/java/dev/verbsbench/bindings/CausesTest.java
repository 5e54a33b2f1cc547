package dev.verbsbench.bindings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.verbsbench.bindings.QueuePair.State;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CausesTest {
    @Test
    void everyStatusHasItsNameAndCauses() {
        String unknown = "newer than these bindings";
        for (int status = 1; status < CompletionStatus.NAMES.size(); status++) {
            assertThat(CompletionStatus.failure(status))
                    .hasMessageContaining(CompletionStatus.name(status) + ": ")
                    .hasMessageNotContaining(unknown);
        }
        assertThat(CompletionStatus.failure(99)).hasMessageContainingAll("status 99", unknown);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            RESET   | INIT | 22  | the port does not exist
            RESET   | INIT | 1   | partition key
            INIT    | RTR  | 22  | lacks a GID
            INIT    | RTR  | 110 | ARP
            INIT    | RTR  | 101 | no route
            INIT    | RTR  | 61  | GID slot is empty
            INIT    | RTR  | 19  | network namespace
            UNKNOWN | RTR  | 95  | rdma_cm
            RTR     | RTS  | 22  | outgoing reads
            RTR     | RTS  | 110 | the device did not answer
            RTS     | ERR  | 5   | dmesg
            RESET   | RTR  | 22  | starts from INIT, not RESET
            ERR     | RTS  | 22  | create a new queue pair
            """)
    void aTransitionsCauseDependsOnBothStatesAndTheError(State from, State to, int errno, String words) {
        assertThat(TransitionCauses.causes(from, to, errno)).contains(words);
    }
}
