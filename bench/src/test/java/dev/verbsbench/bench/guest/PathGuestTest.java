package dev.verbsbench.bench.guest;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.verbsbench.bench.launcher.cli.InProcess;
import dev.verbsbench.bindings.Completions;
import dev.verbsbench.bindings.ReceiveList;
import dev.verbsbench.bindings.SendList;
import dev.verbsbench.bindings.Transport;
import dev.verbsbench.fixtures.Connection;
import dev.verbsbench.fixtures.DeviceChoice;
import dev.verbsbench.fixtures.Listener;
import dev.verbsbench.fixtures.Node;
import dev.verbsbench.fixtures.PathSettings;
import dev.verbsbench.fixtures.Request;
import dev.verbsbench.fixtures.Responder;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The MTU, the traffic class and the choice of a device, as a real kernel and provider apply them. */
@ExtendWith(SharedServer.class)
class PathGuestTest extends GuestTestBase {
    private static final Node NODE = Node.local().withDevice("rxe0");
    private static final InetSocketAddress LOOPBACK = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    /** RoCE v2 puts the IPv4 header in the second half of the 40 bytes before a datagram. */
    private static final long TYPE_OF_SERVICE = 21;

    private static String queried(Connection end) {
        return end.queuePair().pathMtu() + " " + end.queuePair().routing().trafficClass();
    }

    @ParameterizedTest
    @CsvSource({"RC, false, 512, 512 106", "UC, false, 256, 256 106", "RC, true, , 1024 106"})
    void bothQueuePairsHaveTheClientsSettings(Transport transport, boolean rdmaCm, Integer mtu, String expected) {
        Responder reporting = peer -> () -> peer.control().send(Map.of("seen", queried(peer)));
        DeviceChoice choice =
                new DeviceChoice("rxe0", null, null, rdmaCm, new PathSettings(mtu, null, 106, null, false));
        Request request = Request.of(1, 64).withTransport(transport).withRemoteAccess();
        try (Listener listener = NODE.listen(LOOPBACK, reporting);
                Connection client = NODE.withDevice(choice).connect("127.0.0.1:" + listener.port(), request)) {
            assertThat(List.of(queried(client), client.control().receive().text("seen")))
                    .containsOnly(expected);
        }
    }

    @Test
    void datagramsCarryTheTrafficClassBothWays() {
        Responder answering = peer -> {
            postReceive(peer);
            return () -> {
                peer.control().send(Map.of("seen", String.valueOf(awaitTypeOfService(peer))));
                send(peer);
            };
        };
        Request request = Request.of(1, 128).withTransport(Transport.UD).withRemoteAccess();
        try (Listener listener = NODE.listen(LOOPBACK, answering);
                Connection client = NODE.withPath(new PathSettings(null, null, 104, null, false))
                        .connect("127.0.0.1:" + listener.port(), request)) {
            postReceive(client);
            send(client);
            assertThat(client.control().receive().text("seen")).isEqualTo("104");
            assertThat(awaitTypeOfService(client)).isEqualTo(104);
        }
    }

    private static void postReceive(Connection end) {
        ReceiveList receive = end.own(end.region().createReceiveList(1));
        receive.setBuffer(0, 0, 64);
        end.queuePair().post(receive);
    }

    private static void send(Connection end) {
        SendList send = end.own(end.region().createSendList(1));
        send.setBuffer(0, 64, 8);
        send.setDestination(0, Objects.requireNonNull(end.addressHandle()), end.remoteQueuePair(0));
        end.queuePair().post(send);
    }

    private static int awaitTypeOfService(Connection end) {
        end.await(end.receiveQueue(), new Completions(1));
        return Byte.toUnsignedInt(end.region().segment().get(JAVA_BYTE, TYPE_OF_SERVICE));
    }

    @ParameterizedTest
    @CsvSource({
        "--mtu 2048, active MTU of rxe0 port 1",
        "--pkey-index 1, from [0 (0xffff)]",
        "--sl 1 --rdma-cm, cannot apply --sl"
    })
    void whatThePortCannotApplyIsRefused(String options, String words) {
        assertThat(measure("PostPoll " + options).exits(2).err()).contains(words);
    }

    @Test
    void connectionSetUpTakesTheTrafficClassAndIsSkippedForTheRest() throws IOException {
        String listing = "RdmaCmSetup.connect|NativeCall -p binding=ffm -l --peer " + SharedServer.address();

        assertThat(InProcess.start(listing + " --tclass 106").exits(0).out()).contains("RdmaCmSetup.connect");
        assertThat(InProcess.start(listing + " --sl 3").exits(0).err()).contains("cannot apply --sl");
    }

    /** Nothing here may use rdma_cm: librdmacm keeps every device open, and deleting rxe1 would wait for it. */
    @Test
    void aRunTakesTheDeviceWithTheControlConnectionsAddressAndRecordsWhatItsDriverReports() throws IOException {
        String second = "198.51.100.1";
        program("ip address add " + second + "/24 dev veth1").exits(0);
        program("rdma link add rxe1 type rxe netdev veth1").exits(0);
        InProcess server = InProcess.start("server --port 0 --cpu none");
        try {
            server.await(() -> new DeviceChoice(null, null, null)
                            .at(InetAddress.ofLiteral(second))
                            .name()
                    != null);
            InProcess measured = measure("WriteBandwidth.oneWay --mtu 512 --sl 3 --tclass 106"
                            + " --pkey-index 0 --no-pairing -f 0 -opi 8 -p binding=ffm -p size=4096 --peer " + second
                            + ":" + server.port())
                    .exits(0);

            assertThat(environment().at("/device/name").asText()).isEqualTo("rxe1");
            assertThat(environment().at("/peer/device.name").asText()).isEqualTo("rxe1");
            assertThat(environment().at("/device/rate").asText()).contains("Gb/sec");
            // Soft-RoCE accepts a service level and drops it.
            JsonNode row = environment().at("/rows/0");
            assertThat(Stream.of("mtu", "sl", "tclass", "pkey", "relaxedOrdering")
                            .map(name -> row.path(name).asText()))
                    .containsExactly("512", "0 (asked for 3)", "106", "0xffff", "true");
            assertThat(measured.err()).contains("--sl may have no effect");

            assertThat(measured.out()).containsIgnoringWhitespaces("never reached the wire");
        } finally {
            server.interrupt();
            program("rdma link delete rxe1").exits(0);
            program("ip address delete " + second + "/24 dev veth1").exits(0);
        }
    }
}
