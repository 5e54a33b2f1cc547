package dev.verbsbench.bench.binding;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.verbsbench.bench.peer.QueueAccess;
import dev.verbsbench.bindings.CompletionStatus;
import dev.verbsbench.bindings.Completions;
import dev.verbsbench.bindings.DirectCompletionQueue;
import dev.verbsbench.bindings.ExtendedCompletionQueue;
import dev.verbsbench.bindings.HostMemory;
import dev.verbsbench.bindings.MemoryRegion;
import dev.verbsbench.bindings.ReceiveList;
import dev.verbsbench.bindings.SendList;
import dev.verbsbench.bindings.VerbsException;
import dev.verbsbench.bindings.generated.Rdma;
import dev.verbsbench.bindings.generated.ibv_wc;
import dev.verbsbench.fixtures.Adapter;
import dev.verbsbench.fixtures.DeviceChoice;
import dev.verbsbench.fixtures.Owner;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Plays the NIC: writes the same random CQEs, errors included, for libmlx5 and for a direct binding, and compares what their
 * polls return. The offsets here are written out, so that they do not come from the code under test.
 */
class DirectPollsTest {
    private static final int ROUNDS = 12_000;
    private static final int REQUESTER = 0;
    private static final int REQUESTER_ERROR = 13;
    private static final int RESPONDER_ERROR = 14;

    private final Owner owner = new Owner();
    private final Adapter adapter = owner.own(Adapter.open(new DeviceChoice(DeviceChoice.SIMULATED, null, null)));
    private final MemoryRegion region = owner.own(adapter.domain().register(owner.own(HostMemory.allocate(4096))));
    private final SendList send = owner.own(region.createSendList(1));
    private final ReceiveList receive = owner.own(region.createReceiveList(1));

    /** The first queue pair of a context has the user index 0, by which the driver finds it. */
    private final RingEnd driver = new RingEnd(owner, adapter, QueueAccess.VERBS);

    /** The WQE counter and the opcode of each send that has no CQE yet. */
    private final Deque<int[]> outstanding = new ArrayDeque<>();

    private final Set<Integer> statusesSeen = new HashSet<>();
    private SplittableRandom random = new SplittableRandom(0);
    private RingEnd direct;
    private int receives;
    private int produced;

    @AfterEach
    void close() {
        owner.close();
    }

    @ParameterizedTest
    @CsvSource({"direct, 1", "direct, 2", "c-direct, 3"})
    void thePollsAreTheDrivers(String binding, long seed) {
        random = new SplittableRandom(seed);
        direct = new RingEnd(owner, adapter, Bindings.bundled().named(binding).queueAccess());
        List<Completions> rooms =
                IntStream.of(1, 1, 3, 3, 16, 16).mapToObj(Completions::new).toList();
        int wraps = 0;
        for (int round = 0; round < ROUNDS; round++) {
            int before = nextCounter();
            fillQueues(round % 16 == 0);
            wraps += nextCounter() < before ? 1 : 0;
            int left = writeCqes();
            if (binding.equals("direct") && left > 0 && random.nextBoolean()) {
                compareTimestamps(rooms.getFirst());
            }
            int room = 2 * random.nextInt(3);
            while (comparePolls(rooms.get(room), rooms.get(room + 1)) > 0) {
                assertThat(direct.consumerRecord.mismatch(driver.consumerRecord))
                        .isNegative();
            }
        }
        assertThat(wraps).isPositive();
        assertThat(statusesSeen).as("success, 13 syndromes and the rest").hasSize(15);
    }

    @ParameterizedTest
    @ValueSource(ints = {0x04, 0x08, 0x0c, 0x50, 0x60, 0xc0})
    void aCqeOfAnotherFormatOrKindIsRefusedAfterThoseBeforeIt(int opcodeAndFormat) {
        direct = new RingEnd(owner, adapter, QueueAccess.DIRECT);
        fillQueues(false);
        writeCqe(Rdma.MLX5_CQE_RESP_SEND() << 4, 0, 0);
        writeCqe(opcodeAndFormat, 0, 0);
        Completions room = new Completions(4);
        assertThat(direct.poll(room)).isOne();
        assertThatThrownBy(() -> direct.poll(room))
                .isInstanceOf(VerbsException.class)
                .hasMessageContaining("does not know");
    }

    private int nextCounter() {
        return Integer.reverseBytes(driver.records.get(JAVA_INT, 4));
    }

    /** Fills both queues. If asked, it shows that both ends then refuse one more, and so have freed the same slots. */
    private void fillQueues(boolean triesMore) {
        while (outstanding.size() < driver.pair.capacity().sends()) {
            int kind = random.nextInt(3);
            send.setId(0, random.nextLong());
            send.setBuffer(0, 0, random.nextInt(RingEnd.INLINE));
            send.setInline(0, kind != 2);
            switch (kind) {
                case 0 -> send.setSend(0);
                case 1 -> send.setWrite(0, 1, 2);
                default -> send.setRead(0, 1, 2);
            }
            outstanding.add(new int[] {nextCounter(), new int[] {0x0a, 0x08, 0x10}[kind]});
            both(end -> end.access.post(end.pair, send));
        }
        for (; receives < driver.pair.capacity().receives(); receives++) {
            receive.setId(0, random.nextLong());
            both(end -> end.access.post(end.pair, receive));
        }
        if (triesMore) {
            both(end ->
                    assertThatThrownBy(() -> end.access.post(end.pair, send)).hasMessageContaining("ENOMEM"));
            both(end ->
                    assertThatThrownBy(() -> end.access.post(end.pair, receive)).hasMessageContaining("ENOMEM"));
        }
    }

    private void both(Consumer<RingEnd> step) {
        step.accept(driver);
        step.accept(direct);
    }

    /** A send's CQE may pass over some before it, as over unsignalled ones. */
    private int writeCqes() {
        int count = 0;
        for (int tries = random.nextInt(2 * RingEnd.DEPTH); tries > 0; tries--) {
            boolean fails = random.nextInt(4) == 0;
            if (random.nextBoolean() && receives > 0) {
                receives--;
                writeCqe((fails ? RESPONDER_ERROR : random.nextInt(1, 5)) << 4, random.nextInt(256), random.nextInt());
                count++;
            } else if (!outstanding.isEmpty()) {
                for (int passed = random.nextInt(Math.min(3, outstanding.size())); passed > 0; passed--) {
                    outstanding.remove();
                }
                int[] wqe = outstanding.remove();
                writeCqe((fails ? REQUESTER_ERROR : REQUESTER) << 4, wqe[1], wqe[0]);
                count++;
            }
        }
        return count;
    }

    /** The length, the timestamp and the vendor's syndrome are random bytes. */
    private void writeCqe(int opcodeAndFormat, int wqeOpcode, int counter) {
        byte[] bytes = new byte[64];
        random.nextBytes(bytes);
        int entries = (int) driver.completionRing.byteSize() / bytes.length;
        ByteBuffer cqe = ByteBuffer.wrap(bytes)
                .putInt(32, 0)
                .put(40, (byte) 0)
                .put(55, (byte) random.nextInt(1, 0x24))
                .putShort(60, (short) counter)
                .put(63, (byte) (opcodeAndFormat | produced / entries % 2));
        both(end -> {
            cqe.putInt(56, wqeOpcode << 24 | end.pair.number());
            end.completionRing.asSlice(64L * (produced % entries)).copyFrom(MemorySegment.ofArray(bytes));
        });
        produced++;
    }

    private int comparePolls(Completions expected, Completions actual) {
        int count = driver.poll(expected);
        assertThat(direct.poll(actual)).isEqualTo(count);
        for (int i = 0; i < count; i++) {
            assertThat(fields(actual, i)).isEqualTo(fields(expected, i));
            assertThat(actual.queuePair(i)).isEqualTo(direct.pair.number());
            statusesSeen.add(expected.status(i));
        }
        return count;
    }

    /** Those that the verbs define for such a completion. */
    private static List<Number> fields(Completions of, int i) {
        if (of.status(i) != CompletionStatus.SUCCESS) {
            long vendorError = of.nativeHandle() + i * ibv_wc.sizeof() + ibv_wc.vendor_err$offset();
            return List.of(of.id(i), of.status(i), Twins.MEMORY.get(JAVA_INT, vendorError));
        }
        boolean hasLength = of.isReceive(i) || of.opcode(i) == Rdma.IBV_WC_RDMA_READ();
        return List.of(of.id(i), of.status(i), of.opcode(i), hasLength ? of.byteLength(i) : 0);
    }

    private void compareTimestamps(Completions one) {
        ExtendedCompletionQueue extended = (ExtendedCompletionQueue) driver.queue;
        assertThat(extended.startPoll()).isTrue();
        assertThat(direct.poll(one)).isOne();
        assertThat(List.of(one.id(0), one.status(0))).isEqualTo(List.of(extended.id(), extended.status()));
        if (extended.status() == CompletionStatus.SUCCESS) {
            assertThat(((DirectCompletionQueue) direct.queue).timestamp(0)).isEqualTo(extended.timestamp());
        }
        extended.endPoll();
    }
}
