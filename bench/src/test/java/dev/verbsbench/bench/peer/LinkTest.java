package dev.verbsbench.bench.peer;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.verbsbench.bench.fork.LocalPeer;
import dev.verbsbench.bench.fork.PeerServer;
import dev.verbsbench.bindings.Completions;
import dev.verbsbench.fixtures.Adapter;
import dev.verbsbench.fixtures.DeviceChoice;
import dev.verbsbench.fixtures.Owner;
import dev.verbsbench.fixtures.Request;
import dev.verbsbench.fixtures.ServerLimits;
import dev.verbsbench.fixtures.Token;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class LinkTest {
    private static final Shape SHAPE = Shape.plain(8, 100);

    private final Owner owner = new Owner();
    private final Adapter adapter = owner.own(Adapter.open(DeviceChoice.builtin()));
    private final LocalPeer server = owner.own(LocalPeer.offering(
            Map.of(LinkResponder.NAME, new LinkResponder(new PeerLoops.Ffm())), ServerLimits.defaults()));

    @AfterEach
    void close() {
        owner.close();
    }

    @Test
    void thePeerCollectsAndSendsWhenItIsTold() {
        Link link = server.peer().link(owner, adapter, SHAPE);
        link.endpoint().postSends(8);
        link.orderCollect(8);
        link.endpoint().awaitSends(8);
        link.awaitPeer();
        link.endpoint().postReceives(3);
        link.orderBurst(3);
        link.awaitPeer();

        assertThat(link.endpoint().receiveQueue().poll(new Completions(8))).isEqualTo(3);
    }

    @Test
    void aFailureOnThePeersDataPathEndsTheClientsWait() {
        Link link = server.peer().link(owner, adapter, SHAPE);
        link.endpoint().oneSend().setBuffer(0, 0, 99);
        link.endpoint().postSends(1);
        link.orderCollect(1);

        assertThatThrownBy(link::awaitPeer).hasMessageContaining("reports: a message arrived with 99 bytes");
    }

    @Test
    void queuesThatDoNotFitTheSettingsAreRefused() {
        Request tooSmall = LinkResponder.request(SHAPE).withSetting("size", "100000");

        assertThatThrownBy(() -> server.peer().connect(owner, adapter, tooSmall))
                .hasMessageContaining("do not fit its settings");
    }

    @Test
    void aQueuePastTheServersLimitIsRefusedWhateverTheDeviceHolds() {
        Request tooDeep = SHAPE.request().withPeerBuilding(LinkResponder.request(Shape.plain(65_537, 100)));

        assertThatThrownBy(() -> server.peer().connect(owner, adapter, tooDeep))
                .hasMessageContaining("at most 65536 requests");
    }

    @Test
    void theAdviceNamesTheJarsOptions() {
        InetSocketAddress taken = new InetSocketAddress(
                InetAddress.getLoopbackAddress(), server.peer().address().port());

        assertThatThrownBy(() -> PeerServer.listen(taken, DeviceChoice.builtin(), Token.NONE, List.of()))
                .hasMessageContaining("--bind or --port");
    }

    @Test
    void theProofNoticesAChangedByte() {
        Endpoint endpoint = Endpoint.selfConnected(owner, adapter, Shape.plain(4, 64));
        endpoint.postReceives(1);
        endpoint.sendPattern();
        endpoint.awaitSends(1);
        MemorySegment sent = endpoint.sendBuffer();
        sent.set(JAVA_BYTE, 63, (byte) ~sent.get(JAVA_BYTE, 63));

        assertThatThrownBy(endpoint::awaitPattern).hasMessageContaining("changed at byte 63 of 64");
    }
}
