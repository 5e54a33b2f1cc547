package dev.verbsbench.bench.guest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.verbsbench.bench.fork.counters.PortCounters;
import dev.verbsbench.bench.fork.counters.PortErrors;
import dev.verbsbench.bench.peer.Endpoint;
import dev.verbsbench.bench.peer.Shape;
import dev.verbsbench.bindings.Access;
import dev.verbsbench.bindings.CompletionChannel;
import dev.verbsbench.bindings.CompletionQueue;
import dev.verbsbench.bindings.Completions;
import dev.verbsbench.bindings.GidEntry;
import dev.verbsbench.bindings.HostMemory;
import dev.verbsbench.bindings.MemoryRegion;
import dev.verbsbench.bindings.QueuePair;
import dev.verbsbench.bindings.ReceiveList;
import dev.verbsbench.bindings.Route;
import dev.verbsbench.bindings.SendList;
import dev.verbsbench.bindings.VerbsException;
import dev.verbsbench.fixtures.Adapter;
import dev.verbsbench.fixtures.Deadline;
import dev.verbsbench.fixtures.DeviceChoice;
import dev.verbsbench.fixtures.Owner;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Events, failed completions and error counters, as a real kernel and provider give them. */
class VerbsApiGuestTest extends GuestTestBase {
    private static final DeviceChoice RXE = new DeviceChoice("rxe0", 1, null);
    private static final Duration BRIEF = Duration.ofMillis(50);

    @Test
    void aFailedCompletionIsExplainedWithItsQueuePair() {
        try (Owner owner = new Owner()) {
            Endpoint end = Endpoint.selfConnected(owner, owner.own(Adapter.open(RXE)), Shape.plain(1, 8));
            end.oneSend().setWrite(0, 4096, 1);
            end.postSends(1);
            assertThatThrownBy(() -> end.awaitSends(1))
                    .isInstanceOf(VerbsException.class)
                    .hasMessageContainingAll("IBV_WC_REM_", "RC in ERR", "GID 1 (::ffff:", "remote QP ", "retry_cnt 7");
        }
    }

    @Test
    void aSendWithoutAReceiveIsWarnedOf() {
        try (Owner owner = new Owner()) {
            Endpoint end = Endpoint.selfConnected(owner, owner.own(Adapter.open(RXE)), Shape.plain(1, 64));
            PortErrors watch = new PortErrors(PortCounters.of(RXE));
            end.postSends(1);
            for (int tries = 0; tries < 1000 && !watch.warnings().toString().contains("send_rnr_err +"); tries++) {
                watch.after("a send without a receive");
            }
            assertThat(watch.warnings().toString()).contains("send_rnr_err +");
        }
    }

    @Test
    void aCompletionChannelWakesOnlyWhenAsked() {
        try (Owner owner = new Owner()) {
            Adapter adapter = owner.own(Adapter.open(RXE));
            CompletionChannel channel = owner.own(adapter.device().createCompletionChannel());
            CompletionQueue sends = owner.own(channel.createCompletionQueue(4, 0));
            CompletionQueue receives = owner.own(channel.createCompletionQueue(4, 0));
            MemoryRegion region =
                    owner.own(adapter.domain().register(owner.own(HostMemory.allocate(4096)), Access.LOCAL_WRITE));
            QueuePair pair =
                    owner.own(adapter.domain().createQueuePair(sends, receives, new QueuePair.Capacity(4, 4, 0)));
            connectToItself(adapter, pair);
            SendList send = owner.own(region.createSendList(1));
            send.setBuffer(0, 0, 100);
            send.setSignalled(0, true);
            ReceiveList receive = owner.own(region.createReceiveList(1));
            receive.setBuffer(0, 2048, 2048);
            Completions completions = new Completions(4);
            for (long id = 1; id <= 2; id++) {
                receive.setId(0, id);
                pair.post(receive);
                receives.requestNotification();
                assertThat(channel.awaitEvent(BRIEF))
                        .as("an event before any message")
                        .isEmpty();
                pair.post(send);
                assertThat(channel.awaitEvent(Deadline.limit()))
                        .as("the queue with news")
                        .isEqualTo(Optional.of(receives));
                assertThat(receives.poll(completions))
                        .as("completions after the event")
                        .isEqualTo(1);
                completions.requireSuccess(1);
                assertThat(completions.id(0)).as("the completion's id").isEqualTo(id);
                assertThat(completions.byteLength(0)).as("its length").isEqualTo(100L);
                assertThat(channel.awaitEvent(BRIEF))
                        .as("an event that nobody asked for")
                        .isEmpty();
            }
            assertThatThrownBy(channel::close)
                    .isInstanceOf(IllegalStateException.class)
                    .hasMessageContaining("CompletionQueue first");
        }
    }

    private static void connectToItself(Adapter adapter, QueuePair pair) {
        GidEntry gid = Objects.requireNonNull(adapter.gid(null, null));
        int port = adapter.port().number();
        pair.toInit(port);
        pair.toReadyToReceive(new Route(port, adapter.port().mtu(), 0, pair.number(), 0, gid.gid(), gid.index()));
        pair.toReadyToSend(0);
    }
}
