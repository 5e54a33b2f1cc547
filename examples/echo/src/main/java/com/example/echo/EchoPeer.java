package com.example.echo;

import dev.verbsbench.bindings.Completions;
import dev.verbsbench.bindings.ReceiveList;
import dev.verbsbench.bindings.SendList;
import dev.verbsbench.fixtures.Connection;
import dev.verbsbench.fixtures.Listener;
import dev.verbsbench.fixtures.Node;
import java.net.InetSocketAddress;

/** Sends every message back. */
public final class EchoPeer {
    private EchoPeer() {}

    /** Takes the address and the TCP port to listen on. */
    public static void main(String[] args) throws InterruptedException {
        if (args.length != 2 || !args[1].matches("\\d{1,5}")) {
            System.err.println("Give the address and the port to listen on, such as: 192.0.2.2 18516");
            System.exit(2);
        }
        InetSocketAddress address = new InetSocketAddress(args[0], Integer.parseInt(args[1]));
        try (Listener listener = Node.local().listen(address, EchoPeer::prepare)) {
            System.out.println("Listening on port " + listener.port());
            listener.awaitClose();
        }
    }

    /** The loop ends with the exception that {@code await} throws when the client has gone. */
    private static Runnable prepare(Connection peer) {
        long size = peer.request().bufferBytes() / 2;
        ReceiveList receive = peer.own(peer.region().createReceiveList(1));
        receive.setBuffer(0, 0, size);
        SendList send = peer.own(peer.region().createSendList(1));
        send.setBuffer(0, 0, size);
        send.setSignalled(0, true);
        Completions one = new Completions(1);
        peer.queuePair().post(receive);
        return () -> {
            while (true) {
                peer.await(peer.receiveQueue(), one);
                peer.queuePair().post(receive);
                peer.queuePair().post(send);
                peer.await(peer.sendQueue(), one);
            }
        };
    }
}
