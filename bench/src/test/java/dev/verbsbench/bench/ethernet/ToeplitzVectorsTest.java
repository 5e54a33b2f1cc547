package dev.verbsbench.bench.ethernet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.verbsbench.bench.tools.raweth.End;
import dev.verbsbench.bindings.Access;
import dev.verbsbench.bindings.CompletionQueue;
import dev.verbsbench.bindings.Completions;
import dev.verbsbench.bindings.HashQueuePair;
import dev.verbsbench.bindings.HostMemory;
import dev.verbsbench.bindings.IndirectionTable;
import dev.verbsbench.bindings.MacAddress;
import dev.verbsbench.bindings.MemoryRegion;
import dev.verbsbench.bindings.QueuePair;
import dev.verbsbench.bindings.ReceiveList;
import dev.verbsbench.bindings.SendList;
import dev.verbsbench.bindings.ToeplitzHash;
import dev.verbsbench.bindings.WorkQueue;
import dev.verbsbench.fixtures.Adapter;
import dev.verbsbench.fixtures.DeviceChoice;
import dev.verbsbench.fixtures.Owner;
import dev.verbsbench.fixtures.QueuePairs;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Sends the frames of Microsoft's "Verifying the RSS Hash Calculation" to the built-in device. The queue that gets a frame
 * shows only the hash's lowest bits. Shifting the key right shifts the hash alike, which shows the others.
 */
class ToeplitzVectorsTest {
    private static final int BITS = 4;
    private static final int SIZE = 128;
    private static final DeviceChoice BUILTIN = new DeviceChoice(DeviceChoice.BUILTIN, null, null);

    private static final Owner OWNER = new Owner();

    private static Adapter receiver;
    private static CompletionQueue received;
    private static List<WorkQueue> queues;
    private static IndirectionTable table;
    private static ReceiveList receive;
    private static QueuePair sender;
    private static MemoryRegion frame;

    @BeforeAll
    static void open() {
        End.newWire();
        receiver = RawPackets.open(OWNER, BUILTIN);
        received = OWNER.own(receiver.device().createCompletionQueue(1 << BITS));
        queues = Stream.generate(() -> OWNER.own(receiver.domain().createWorkQueue(received, 1)))
                .limit(1 << BITS)
                .toList();
        table = OWNER.own(receiver.device().createIndirectionTable(queues));
        receive = OWNER.own(region(receiver).createReceiveList(1));
        receive.setBuffer(0, 0, SIZE);
        IntStream.range(0, queues.size()).forEach(ToeplitzVectorsTest::post);

        Adapter other = RawPackets.open(OWNER, BUILTIN);
        sender = QueuePairs.create(OWNER, other, RawPackets.request(1024, 1))
                .start()
                .first();
        frame = region(other);
    }

    @AfterAll
    static void close() {
        OWNER.close();
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            66.9.149.187,                        2794,  161.142.100.80,           1766,  0x323e8fc2, 0x51ccc178
            199.92.111.2,                        14230, 65.69.140.83,             4739,  0xd718262a, 0xc626b0ea
            24.19.198.95,                        12898, 12.22.207.184,            38024, 0xd2d0a5de, 0x5c2b394a
            38.27.205.30,                        48228, 209.142.163.6,            2217,  0x82989176, 0xafc7327f
            153.39.163.191,                      44251, 202.188.127.2,            1303,  0x5d1809c5, 0x10e828a2
            3ffe:2501:200:1fff::7,               2794,  3ffe:2501:200:3::1,       1766,  0x2cc18cd5, 0x40207d3d
            3ffe:501:8::260:97ff:fe40:efab,      14230, ff02::1,                  4739,  0x0f0c461c, 0xdde51bbf
            3ffe:1900:4545:3:200:f8ff:fe21:67cf, 44251, fe80::200:f8ff:fe21:67cf, 38024, 0x4b61e985, 0x02d1feef
            """)
    void everyBitOfTheHashIsThePublishedOne(
            String source, int sourcePort, String destination, int destinationPort, long ofAddresses, long withPorts) {
        Headers.Ip ip = new Headers.Ip(InetAddress.ofLiteral(source), InetAddress.ofLiteral(destination), 0, 64);
        assertThat(hash(ip, null)).isEqualTo(ofAddresses);
        assertThat(hash(ip, new Headers.Ports(true, sourcePort, destinationPort)))
                .isEqualTo(withPorts);
        assertThat(hash(ip, new Headers.Ports(false, sourcePort, destinationPort)))
                .isEqualTo(withPorts);
    }

    private static long hash(Headers.Ip ip, Headers.@Nullable Ports ports) {
        Headers headers =
                new Headers(MacAddress.parse(End.CLIENT_MAC), MacAddress.parse(End.SERVER_MAC), null, null, ip, ports);
        ToeplitzHash hash = ToeplitzHash.of(headers.hashFields());
        long value = 0;
        for (int shift = 0; shift < Integer.SIZE; shift += BITS) {
            value |= (long) queueOf(headers, hash) << shift;
            hash = hash.withKey(shiftedRight(hash.key()));
        }
        return value;
    }

    private static byte[] shiftedRight(byte[] key) {
        byte[] shifted = new byte[key.length];
        for (int i = 0; i < key.length; i++) {
            int before = i == 0 ? 0 : key[i - 1];
            shifted[i] = (byte) ((before << Byte.SIZE | Byte.toUnsignedInt(key[i])) >> BITS);
        }
        return shifted;
    }

    private static int queueOf(Headers headers, ToeplitzHash hash) {
        try (Owner step = new Owner()) {
            HashQueuePair pair = step.own(receiver.domain().createHashQueuePair(table, hash));
            step.own(pair.createFlowRule(receiver.port().number(), headers.steering()));
            frame.segment().copyFrom(MemorySegment.ofArray(headers.frame(SIZE)));
            SendList send = step.own(frame.createSendList(1));
            send.setBuffer(0, 0, SIZE - Headers.CRC);
            sender.post(send);
        }
        // The built-in device has delivered the frame when the post returns.
        Completions completions = new Completions(2);
        assertThat(received.poll(completions)).isOne();
        completions.requireSuccess(1);
        int queue = (int) completions.id(0);
        post(queue);
        return queue;
    }

    private static void post(int queue) {
        receive.setId(0, queue);
        queues.get(queue).post(receive);
    }

    private static MemoryRegion region(Adapter adapter) {
        return OWNER.own(adapter.domain().register(OWNER.own(HostMemory.allocate(SIZE)), Access.LOCAL_WRITE));
    }
}
