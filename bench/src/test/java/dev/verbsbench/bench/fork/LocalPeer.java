package dev.verbsbench.bench.fork;

import dev.verbsbench.bench.peer.Peer;
import dev.verbsbench.fixtures.DeviceChoice;
import dev.verbsbench.fixtures.Listener;
import dev.verbsbench.fixtures.PeerAddress;
import dev.verbsbench.fixtures.Responder;
import dev.verbsbench.fixtures.ServerLimits;
import dev.verbsbench.fixtures.Token;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** A server in this JVM, on loopback. */
public final class LocalPeer implements AutoCloseable {
    private final Listener server;
    private final Peer peer;

    LocalPeer(DeviceChoice device, Listener.Options options) {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        server = PeerServer.listen(new InetSocketAddress(loopback, 0), device, Token.NONE, options);
        peer = new Peer(new PeerAddress(loopback.getHostAddress(), server.port()), Token.NONE, "test");
    }

    public static LocalPeer builtin() {
        return new LocalPeer(DeviceChoice.builtin(), usual(ServerLimits.defaults(), _ -> {}));
    }

    /** On the built-in device, with only these responders. */
    public static LocalPeer offering(Map<String, Responder> responders, ServerLimits limits) {
        return new LocalPeer(DeviceChoice.builtin(), new Listener.Options(responders, limits, Map.of(), (_, _) -> {}));
    }

    static Listener.Options usual(ServerLimits limits, Consumer<String> log) {
        return PeerServer.options(_ -> List.of(), limits, log, (_, _) -> () -> {});
    }

    public Peer peer() {
        return peer;
    }

    @Override
    public void close() {
        server.close();
    }
}
