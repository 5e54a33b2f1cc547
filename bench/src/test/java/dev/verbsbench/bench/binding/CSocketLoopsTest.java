package dev.verbsbench.bench.binding;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.verbsbench.bench.peer.cm.SocketTarget;
import dev.verbsbench.bindings.HostMemory;
import dev.verbsbench.bindings.StreamSocket;
import dev.verbsbench.fixtures.Deadline;
import dev.verbsbench.fixtures.Owner;
import dev.verbsbench.fixtures.PollDeadline;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The test is the other end of the twin's TCP socket. */
@Timeout(60)
class CSocketLoopsTest {
    /** More than the socket's buffer, so that a message takes several calls. */
    private static final int SIZE = 100_001;

    private final Owner owner = new Owner();
    private final MemorySegment stamps = Arena.ofAuto().allocate(JAVA_LONG, 2);
    private final HostMemory in = owner.own(HostMemory.allocate(SIZE));
    private final byte[] message = new byte[SIZE];
    private final StreamSocket socket;
    private final Socket peer;
    private final CSocketLoops twin;

    CSocketLoopsTest() throws IOException {
        ServerSocket listener = owner.own(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
        InetSocketAddress address = new InetSocketAddress(listener.getInetAddress(), listener.getLocalPort());
        socket = owner.own(StreamSocket.connect(StreamSocket.Stack.TCP, null, address, SIZE / 4, Deadline.limit()));
        peer = owner.own(listener.accept());
        peer.setSoTimeout(30_000);
        new Random(1).nextBytes(message);
        HostMemory out = owner.own(HostMemory.allocate(SIZE));
        out.segment().copyFrom(MemorySegment.ofArray(message));
        twin = new CSocketLoops(new SocketTarget(StreamSocket.Stack.TCP, socket, out, in, new PollDeadline(null)));
    }

    @AfterEach
    void close() {
        owner.close();
    }

    @Test
    void everyMessageGoesWholeAndEachRoundTripReadsJavasClock() throws IOException {
        long start = System.nanoTime();
        CompletableFuture<Void> client = CompletableFuture.runAsync(() -> {
            twin.ping(stamps);
            twin.sendMessages(3);
            socket.close();
        });
        for (int i = 0; i < 5; i++) {
            assertThat(peer.getInputStream().readNBytes(SIZE)).isEqualTo(message);
            if (i < 2) {
                peer.getOutputStream().write(message);
            }
        }
        client.join();

        assertThat(peer.getInputStream().read()).isEqualTo(-1);
        assertThat(in.segment().toArray(JAVA_BYTE)).isEqualTo(message);
        long[] times = stamps.toArray(JAVA_LONG);
        assertThat(new long[] {start, times[0], times[1], System.nanoTime()}).isSorted();
    }

    @Test
    void theEndOfTheStreamEndsTheWaitForAnAnswer() throws IOException {
        peer.shutdownOutput();
        CompletableFuture<Void> client = CompletableFuture.runAsync(() -> twin.ping(stamps));
        assertThat(peer.getInputStream().readNBytes(SIZE)).isEqualTo(message);

        assertThatThrownBy(client::join).hasMessageContaining("the other side closed the stream");
    }

    @Test
    void aFailedCallIsNamedWithItsErrno() throws IOException {
        peer.close();

        assertThatThrownBy(() -> twin.sendMessages(1000)).hasMessageMatching("send failed with E(PIPE|CONNRESET).*");
    }

    @Test
    @Tag("deadline")
    void aWaitForRoomHasADeadline() {
        assertThatThrownBy(() -> twin.sendMessages(Integer.MAX_VALUE)).hasMessageContaining(Deadline.passed());
    }

    @Test
    @Tag("deadline")
    void aWaitForAnAnswerHasADeadline() throws IOException {
        CompletableFuture<Void> client = CompletableFuture.runAsync(() -> twin.ping(stamps));
        assertThat(peer.getInputStream().readNBytes(SIZE)).isEqualTo(message);

        assertThatThrownBy(client::join).hasMessageContaining(Deadline.passed());
    }
}
