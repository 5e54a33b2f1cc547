package dev.verbsbench.bench.guest;

import static dev.verbsbench.bindings.ConnectionEvent.Type.CONNECT_REQUEST;
import static dev.verbsbench.bindings.ConnectionEvent.Type.DISCONNECTED;
import static dev.verbsbench.bindings.ConnectionEvent.Type.ESTABLISHED;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.verbsbench.bindings.Access;
import dev.verbsbench.bindings.CompletionQueue;
import dev.verbsbench.bindings.Completions;
import dev.verbsbench.bindings.ConnectionEvent;
import dev.verbsbench.bindings.ConnectionId;
import dev.verbsbench.bindings.ConnectionId.PortSpace;
import dev.verbsbench.bindings.ConnectionManager;
import dev.verbsbench.bindings.ConnectionParameters;
import dev.verbsbench.bindings.Device;
import dev.verbsbench.bindings.EventChannel;
import dev.verbsbench.bindings.HostMemory;
import dev.verbsbench.bindings.MemoryRegion;
import dev.verbsbench.bindings.ProtectionDomain;
import dev.verbsbench.bindings.QueuePair;
import dev.verbsbench.bindings.SendList;
import dev.verbsbench.bindings.StreamSocket;
import dev.verbsbench.bindings.Verbs;
import dev.verbsbench.fixtures.Deadline;
import dev.verbsbench.fixtures.ListenAddress;
import dev.verbsbench.fixtures.Owner;
import dev.verbsbench.fixtures.PollDeadline;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The API of librdmacm on Soft-RoCE, with one thread playing both ends. The guest has no network beyond itself. */
class CmApiGuestTest extends GuestTestBase {
    private static final InetAddress ADDRESS = InetAddress.ofLiteral(HERE);
    private static final InetSocketAddress ANY_PORT = new InetSocketAddress(ADDRESS, 0);
    private static final Duration LIMIT = Deadline.limit();
    private static final QueuePair.Capacity SMALL = new QueuePair.Capacity(2, 2, 0);

    private final Owner owner = new Owner();
    private final EventChannel channel = owner.own(ConnectionManager.system().createEventChannel());
    private final Device device = owner.own(ConnectionManager.system().open("rxe0"));
    private final ProtectionDomain domain = owner.own(device.allocateProtectionDomain());
    private final CompletionQueue queue = owner.own(device.createCompletionQueue(8));

    @AfterEach
    void close() {
        owner.close();
    }

    @ParameterizedTest
    @CsvSource({"TCP, false", "IB, false", "TCP, true"})
    void twoIdsConnectReadAndDisconnect(PortSpace space, boolean attach) {
        ConnectionId listener = listening(space);
        ConnectionId client = resolved(space, listener.localAddress());
        assertThat(owner.own(client.openDevice()).name()).as("the id's device").isEqualTo("rxe0");
        QueuePair pair = pairOf(client, attach);
        client.connect(ConnectionParameters.DEFAULT.withReads(2, 2).withPrivateData("hello".getBytes(US_ASCII)));
        ConnectionEvent request = listener.await(CONNECT_REQUEST, LIMIT);
        ConnectionId server = owner.own(request.id());
        assertThat(text(request)).as("the request's private data").isEqualTo("hello");
        assertThat(server.remoteAddress()).as("the caller").isEqualTo(client.localAddress());
        pairOf(server, attach);
        server.accept(ConnectionParameters.DEFAULT.withPrivateData("welcome".getBytes(US_ASCII)));
        // The client's event comes first, and must be kept for it.
        server.await(ESTABLISHED, LIMIT);
        assertThat(text(client.await(ESTABLISHED, LIMIT)))
                .as("the answer's private data")
                .isEqualTo("welcome");
        read(pair);
        client.disconnect();
        assertThat(pair.state()).as("a disconnected queue pair").isEqualTo(QueuePair.State.ERR);
        server.await(DISCONNECTED, LIMIT);
        server.disconnect();
        client.await(DISCONNECTED, LIMIT);
    }

    private void read(QueuePair pair) {
        HostMemory memory = owner.own(HostMemory.allocate(128));
        MemoryRegion region = owner.own(domain.register(memory, Access.LOCAL_WRITE, Access.REMOTE_READ));
        memory.segment().setString(64, "far bytes");
        SendList list = owner.own(region.createSendList(1));
        list.setRead(0, region.bufferAddress() + 64, region.remoteKey());
        list.setBuffer(0, 0, 64);
        list.setSignalled(0, true);
        pair.post(list);
        Completions done = new Completions(1);
        for (PollDeadline pollDeadline = new PollDeadline(null); queue.poll(done) == 0; ) {
            pollDeadline.idle();
        }
        done.requireSuccess(1);
        assertThat(memory.segment().getString(0)).as("what was read").isEqualTo("far bytes");
    }

    @Test
    void aPortWhereNobodyListensRefuses() {
        ConnectionId bound = owner.own(channel.createId(PortSpace.TCP));
        bound.bind(ANY_PORT);
        ConnectionId client = calling(bound);
        fails(() -> client.await(ESTABLISHED, LIMIT), "ECONNREFUSED", "REJECTED, status 8", "nobody listens");
    }

    @Test
    void aRejectionCarriesItsReason() {
        ConnectionId listener = listening(PortSpace.TCP);
        ConnectionId client = calling(listener);
        owner.own(listener.await(CONNECT_REQUEST, LIMIT).id()).reject("full".getBytes(US_ASCII));
        ConnectionEvent answer = client.awaitEvent(LIMIT).orElseThrow();
        assertThat(text(answer)).as("the reason").isEqualTo("full");
        fails(() -> answer.require(ESTABLISHED), "REJECTED, status 28", "refused");
    }

    @Test
    void aCallWithoutThePasswordIsRejected() {
        ConnectionId listener = owner.own(channel.createId(PortSpace.TCP));
        ListenAddress invitation = ListenAddress.listen(listener, ADDRESS);
        ConnectionId client = calling(listener);
        assertThat(invitation.admits(listener.await(CONNECT_REQUEST, LIMIT)))
                .as("a call without the password")
                .isFalse();
        fails(() -> client.await(ESTABLISHED, LIMIT), "REJECTED");
    }

    @Test
    void anUnansweredCallTimesOut() {
        ConnectionId listener = listening(PortSpace.TCP);
        ConnectionId client = calling(listener);
        fails(() -> client.await(ESTABLISHED, Duration.ofMillis(200)), "ETIMEDOUT", "no event ESTABLISHED");
        // The channel holds the request by now, and could not close if the listener left its id open.
        listener.close();
        fails(() -> client.await(ESTABLISHED, LIMIT), "REJECTED");
    }

    @Test
    void badAddressesAreExplained() {
        InetSocketAddress unrouted = new InetSocketAddress(InetAddress.ofLiteral("198.51.100.1"), 1);
        fails(() -> resolved(PortSpace.TCP, unrouted), "rdma_resolve_addr", "ENETUNREACH", "no route");
        InetSocketAddress silent = new InetSocketAddress(InetAddress.ofLiteral("192.0.2.77"), 1);
        fails(
                () -> owner.own(channel.createId(PortSpace.TCP)).resolveAddress(null, silent, Duration.ofMillis(100)),
                "ADDR_ERROR",
                "answers ping");
        fails(
                () -> owner.own(channel.createId(PortSpace.TCP)).bind(unrouted),
                "rdma_bind_addr",
                "RDMA device's interface");
        InetSocketAddress taken = listening(PortSpace.TCP).localAddress();
        fails(() -> owner.own(channel.createId(PortSpace.TCP)).bind(taken), "EADDRINUSE", "choose another");
    }

    @Test
    void misuseIsExplained() {
        fails(owner.own(channel.createId(PortSpace.TCP))::openDevice, "resolve its address first");
        ProtectionDomain foreign =
                owner.own(owner.own(Verbs.system().open("rxe0")).allocateProtectionDomain());
        ConnectionId id = resolved(PortSpace.TCP, listening(PortSpace.TCP).localAddress());
        fails(() -> id.connect(ConnectionParameters.DEFAULT), "has no QueuePair");
        fails(() -> id.createQueuePair(foreign, queue, queue, SMALL), "another context");
        pairOf(id, false);
        fails(id::close, "close its QueuePair first");
        fails(() -> id.connect(ConnectionParameters.DEFAULT.withPrivateData(new byte[57])), "57 bytes of private data");
    }

    @Test
    void rsocketsCarryBytesAndEnd() {
        StreamSocket listener = owner.own(StreamSocket.listen(StreamSocket.Stack.RSOCKET, ANY_PORT, 1, 0));
        InetSocketAddress address = listener.localAddress();
        assertThat(listener.accept(Duration.ZERO).isPresent())
                .as("a connection that nobody made")
                .isFalse();
        StreamSocket client = owner.own(StreamSocket.connect(StreamSocket.Stack.RSOCKET, null, address, 0, LIMIT));
        StreamSocket server = owner.own(listener.accept(LIMIT).orElseThrow());
        HostMemory memory = owner.own(HostMemory.allocate(64));
        assertThat(server.receive(memory, 32, 32))
                .as("bytes before any were sent")
                .isEqualTo(0L);
        memory.segment().setString(0, "ping");
        assertThat(client.send(memory, 0, 4)).as("bytes sent").isEqualTo(4L);
        assertThat(receive(server, memory)).as("bytes received").isEqualTo(4L);
        assertThat(memory.segment().getString(32)).as("what arrived").isEqualTo("ping");
        client.close();
        assertThat(receive(server, memory)).as("the stream's end").isEqualTo(-1L);
        server.close();
        listener.close();
        fails(
                () -> StreamSocket.connect(StreamSocket.Stack.RSOCKET, null, address, 0, LIMIT),
                "rconnect",
                "ECONNREFUSED");
    }

    private static long receive(StreamSocket socket, HostMemory memory) {
        long bytes;
        for (PollDeadline pollDeadline = new PollDeadline(null); (bytes = socket.receive(memory, 32, 32)) == 0; ) {
            pollDeadline.idle();
        }
        return bytes;
    }

    private ConnectionId listening(PortSpace space) {
        ConnectionId id = owner.own(channel.createId(space));
        id.bind(ANY_PORT);
        id.listen(1);
        return id;
    }

    private ConnectionId resolved(PortSpace space, InetSocketAddress destination) {
        ConnectionId id = owner.own(channel.createId(space));
        id.resolveAddress(null, destination, LIMIT);
        id.resolveRoute(LIMIT);
        return id;
    }

    private ConnectionId calling(ConnectionId listener) {
        ConnectionId id = resolved(PortSpace.TCP, listener.localAddress());
        pairOf(id, false);
        id.connect(ConnectionParameters.DEFAULT);
        return id;
    }

    private QueuePair pairOf(ConnectionId id, boolean attach) {
        if (!attach) {
            return owner.own(id.createQueuePair(domain, queue, queue, SMALL));
        }
        QueuePair pair = owner.own(domain.createQueuePair(queue, queue, SMALL));
        id.attach(pair);
        return pair;
    }

    private static String text(ConnectionEvent event) {
        return new String(event.privateData(), US_ASCII).replace("\0", "");
    }

    private static void fails(ThrowingCallable step, String... words) {
        assertThatThrownBy(step).hasMessageContainingAll(words);
    }
}
