package dev.verbsbench.bench.peer.cm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.verbsbench.bindings.HostMemory;
import dev.verbsbench.bindings.StreamSocket;
import dev.verbsbench.bindings.StreamSocket.Stack;
import dev.verbsbench.fixtures.Deadline;
import dev.verbsbench.fixtures.ListenAddress;
import dev.verbsbench.fixtures.Owner;
import dev.verbsbench.fixtures.PollDeadline;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class StreamEndTest {
    private static final long SIZE = 5000;

    private final Owner owner = new Owner();
    private final StreamSocket listener =
            owner.own(StreamSocket.listen(Stack.TCP, new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 1, 0));
    private final StreamSocket calling =
            owner.own(StreamSocket.connect(Stack.TCP, null, listener.localAddress(), 0, Deadline.limit()));
    private final StreamEnd client = new StreamEnd(owner, calling, new PollDeadline(null), SIZE, true);
    private final StreamEnd peer = new StreamEnd(
            owner, owner.own(listener.accept(Deadline.limit()).orElseThrow()), new PollDeadline(null), SIZE, false);

    @AfterEach
    void close() {
        owner.close();
    }

    @Test
    void theCheckPassesOnlyForTheBytesThatWereSent() {
        client.prepare(7);
        peer.prepare(7);
        assertThatThrownBy(peer::check).hasMessageContaining("byte 0 of 5000 differs");

        client.sendMessage();
        peer.receiveMessage();
        peer.check();

        assertThat(calling.send(owner.own(HostMemory.allocate(1)), 0, 1)).isOne();
        client.sendMessage();
        peer.receiveMessage();
        assertThatThrownBy(peer::check).hasMessageContaining("did not arrive as it was sent");
    }

    @Test
    void aClosedStreamEndsTheWait() {
        calling.close();

        assertThatThrownBy(peer::receiveMessage).hasMessageContaining("the other side closed the stream");
        assertThatThrownBy(client::sendMessage).isInstanceOf(IllegalStateException.class);
    }

    @Test
    void onlyItsOwnPasswordAnswersAnInvitation() {
        ListenAddress invitation = ListenAddress.to(listener.localAddress());
        client.sendPassword(invitation.passwordBytes());
        byte[] shown = peer.receivePassword();

        assertThat(invitation.admits(shown)).isTrue();
        assertThat(ListenAddress.to(listener.localAddress()).admits(shown)).isFalse();
    }

    @Test
    void aSocketRefusesWhatItCannotDo() {
        HostMemory memory = owner.own(HostMemory.allocate(8));

        assertThat(listener.accept(Duration.ZERO)).isEmpty();
        assertThatThrownBy(() -> calling.receive(memory, 1, 8)).isInstanceOf(IndexOutOfBoundsException.class);
        assertThatThrownBy(() -> StreamSocket.listen(Stack.TCP, listener.localAddress(), 1, 0))
                .hasMessageContaining("bind failed with EADDRINUSE");
        // This test's own port, which is bound and does not listen.
        assertThatThrownBy(() -> StreamSocket.connect(Stack.TCP, null, calling.localAddress(), 0, Deadline.limit()))
                .hasMessageContaining("connect failed with ECONNREFUSED");
    }
}
