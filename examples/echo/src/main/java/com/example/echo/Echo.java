package com.example.echo;

import dev.verbsbench.bindings.Completions;
import dev.verbsbench.bindings.ReceiveList;
import dev.verbsbench.bindings.SendList;
import dev.verbsbench.fixtures.Connection;
import dev.verbsbench.fixtures.Node;
import dev.verbsbench.fixtures.Request;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** A whole round trip to the {@link EchoPeer} that the variable ECHO_PEER names. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Fork(value = 5, jvmArgsPrepend = "--enable-native-access=ALL-UNNAMED")
public class Echo {
    @Param({"64", "4096"})
    public long size;

    private final Completions one = new Completions(1);
    private Connection client;
    private SendList send;
    private ReceiveList receive;

    /** Messages leave from the buffer's first half, and come back into its second. */
    @Setup
    public void connect() {
        String peer = Objects.requireNonNull(System.getenv("ECHO_PEER"), "set ECHO_PEER to the peer's HOST:PORT");
        client = Node.local().connect(peer, Request.of(1, 2 * size));
        System.out.println("Device " + client.device().name());
        client.region().segment().asSlice(0, size).fill((byte) 42);
        send = client.own(client.region().createSendList(1));
        send.setBuffer(0, 0, size);
        send.setSignalled(0, true);
        receive = client.own(client.region().createReceiveList(1));
        receive.setBuffer(0, size, size);
    }

    @Benchmark
    public void roundTrip() {
        client.queuePair().post(receive);
        client.queuePair().post(send);
        client.await(client.sendQueue(), one);
        client.await(client.receiveQueue(), one);
    }

    @TearDown
    public void checkAndClose() {
        try (Connection closing = client) {
            MemorySegment buffer = closing.region().segment();
            if (buffer.asSlice(0, size).mismatch(buffer.asSlice(size, size)) >= 0) {
                throw new IllegalStateException("the message came back changed");
            }
        }
    }
}
