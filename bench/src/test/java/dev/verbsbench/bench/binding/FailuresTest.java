package dev.verbsbench.bench.binding;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.verbsbench.bench.peer.Endpoint;
import dev.verbsbench.bench.peer.Shape;
import dev.verbsbench.fixtures.Adapter;
import dev.verbsbench.fixtures.DeviceChoice;
import dev.verbsbench.fixtures.Owner;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** No binding may go on timing after the device has refused or failed a request. */
@Timeout(60)
class FailuresTest {
    private static final int DEPTH = 8;

    private final Owner owner = new Owner();
    private final Adapter adapter = owner.own(Adapter.open(DeviceChoice.builtin()));
    private final Endpoint endpoint =
            Endpoint.selfConnected(owner, adapter, new Shape(DEPTH, 64, 0, Shape.ReceiveQueue.TIMESTAMPED));

    static List<String> bindings() {
        return Bindings.bundled().inSuite(LoopKind.QUEUES, false);
    }

    @AfterEach
    void close() {
        owner.close();
    }

    private QueueLoops loops(String binding) {
        return Bindings.bundled().named(binding).queueLoops(Queues.of(endpoint, 2, true, false));
    }

    @ParameterizedTest
    @MethodSource("bindings")
    void aFailedCompletionBehindAGoodOneInTheSamePollThrows(String binding) {
        endpoint.postReceives(1);
        endpoint.postSends(2);
        endpoint.queuePair().toError();
        assertThatThrownBy(() -> loops(binding).pollReady(2)).hasMessageContaining("IBV_WC_WR_FLUSH_ERR");
    }

    @ParameterizedTest
    @MethodSource("bindings")
    void postAndPollChecksItsCompletions(String binding) {
        endpoint.queuePair().toError();
        assertThatThrownBy(() -> loops(binding).postPoll(1))
                .hasMessageContainingAll(
                        "IBV_WC_WR_FLUSH_ERR: an earlier error",
                        "RC in ERR",
                        "remote QP " + endpoint.queuePair().number(),
                        "retry_cnt 7");
    }

    @ParameterizedTest
    @MethodSource("bindings")
    void theExtendedPollChecksItsCompletionsAndStillEnds(String binding) {
        endpoint.postReceives(2);
        endpoint.queuePair().toError();
        QueueLoops loops = loops(binding);
        for (int i = 0; i < 2; i++) {
            assertThatThrownBy(() -> loops.pollExtended(1, 0)).hasMessageContaining("IBV_WC_WR_FLUSH_ERR");
        }
    }

    @ParameterizedTest
    @MethodSource("bindings")
    void anEmptyPollThatFindsSomethingThrows(String binding) {
        endpoint.postReceives(1);
        endpoint.postSends(1);
        assertThatThrownBy(() -> loops(binding).pollEmpty(1)).hasMessageContaining("must be empty");
    }

    @ParameterizedTest
    @MethodSource("bindings")
    void aRefusedPostThrows(String binding) {
        QueueLoops loops = loops(binding);
        assertThatThrownBy(() -> loops.postRecv(DEPTH)).hasMessageContaining("ibv_post_recv failed with ENOMEM");
        assertThatThrownBy(() -> loops.postSend(DEPTH)).hasMessageContaining("ibv_post_send failed with ENOMEM");
    }
}
