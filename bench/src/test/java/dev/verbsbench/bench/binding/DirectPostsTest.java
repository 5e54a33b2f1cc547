package dev.verbsbench.bench.binding;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.verbsbench.bench.peer.QueueAccess;
import dev.verbsbench.bindings.Access;
import dev.verbsbench.bindings.Completions;
import dev.verbsbench.bindings.HostMemory;
import dev.verbsbench.bindings.MemoryRegion;
import dev.verbsbench.bindings.ReceiveList;
import dev.verbsbench.bindings.SendList;
import dev.verbsbench.fixtures.Adapter;
import dev.verbsbench.fixtures.DeviceChoice;
import dev.verbsbench.fixtures.Owner;
import dev.verbsbench.fixtures.SimulatedNic;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Posts the same random requests through libmlx5 and through a direct binding, and compares all that the NIC would see. */
class DirectPostsTest {
    private static final int HALF = 4096;
    private static final int LONGEST = 1000;
    private static final int LONGEST_LIST = 4;

    /** Enough to wrap the receive ring's 16-bit counter once, and the send ring's several times. */
    private static final int RECEIVES = 70_000;

    /** Where a WQE has the low byte of its queue pair's number, the one thing that must differ. */
    private static final int NUMBER_BYTE = 6;

    private final Owner owner = new Owner();
    private final Adapter adapter = owner.own(Adapter.open(new DeviceChoice(DeviceChoice.SIMULATED, null, null)));
    private final SimulatedNic nic = new SimulatedNic(adapter.device());
    private final MemoryRegion region = owner.own(adapter.domain()
            .register(
                    owner.own(HostMemory.allocate(2 * HALF)),
                    Access.LOCAL_WRITE,
                    Access.REMOTE_READ,
                    Access.REMOTE_WRITE));
    private final List<SendList> sendLists = IntStream.rangeClosed(1, LONGEST_LIST)
            .mapToObj(length -> owner.own(region.createSendList(length)))
            .toList();
    private final List<ReceiveList> receiveLists = IntStream.rangeClosed(1, LONGEST_LIST)
            .mapToObj(length -> owner.own(region.createReceiveList(length)))
            .toList();
    private final Completions expected = new Completions(4 * RingEnd.DEPTH);
    private final Completions actual = new Completions(expected.capacity());

    private SplittableRandom random;
    private RingEnd driver;
    private RingEnd direct;

    @AfterEach
    void close() {
        owner.close();
    }

    @ParameterizedTest
    @CsvSource({"direct, 1", "direct, 2", "c-direct, 3"})
    void theRingsRecordsAndDoorbellsAreTheDrivers(String binding, long seed) {
        random = new SplittableRandom(seed);
        driver = new RingEnd(owner, adapter, QueueAccess.VERBS);
        direct = new RingEnd(owner, adapter, Bindings.bundled().named(binding).queueAccess());
        assertThat(driver.pair.number() >> 8).isEqualTo(direct.pair.number() >> 8);
        assertThat(direct.pair.capacity()).isEqualTo(driver.pair.capacity());
        for (int i = 0; i < HALF; i++) {
            region.segment().set(JAVA_BYTE, i, (byte) random.nextInt());
        }

        int wraps = 0;
        for (int received = 0; received < RECEIVES; ) {
            int before = Integer.reverseBytes(direct.records.get(JAVA_INT, 4));
            received += postList(false) + postList(true);
            wraps += Integer.reverseBytes(direct.records.get(JAVA_INT, 4)) < before ? 1 : 0;
            nic.work();
            compareCompletions();
        }
        assertThat(wraps).isGreaterThan(1);
    }

    /** Returns how many receives it posted for the list. The last list of a round ends signalled, to free the queue. */
    private int postList(boolean endsRound) {
        SendList sends = sendLists.get(random.nextBoolean() ? 0 : random.nextInt(LONGEST_LIST));
        int messages = 0;
        boolean allEmpty = true;
        for (int i = 0; i < sends.length(); i++) {
            long size = size();
            int kind = random.nextInt(4);
            boolean reads = kind == 3;
            sends.setBuffer(i, place(reads), size);
            sends.setId(i, random.nextLong());
            sends.setSignalled(i, random.nextBoolean() || (endsRound && i == sends.length() - 1));
            sends.setInline(i, !reads && size <= driver.pair.capacity().inlineBytes() && random.nextBoolean());
            if (reads) {
                sends.setRead(i, region.bufferAddress() + place(false), region.remoteKey());
            } else if (kind == 2) {
                sends.setWrite(i, region.bufferAddress() + place(true), region.remoteKey());
            } else {
                sends.setSend(i);
                messages++;
                allEmpty &= size == 0;
            }
        }
        if (messages > 0) {
            postReceives(receiveLists.get(messages - 1), allEmpty ? 0 : LONGEST);
        }
        // Or a doorbell that is missing could pass on what an earlier one left.
        driver.register.fill((byte) 0);
        direct.register.fill((byte) 0);
        driver.access.post(driver.pair, sends);
        direct.access.post(direct.pair, sends);
        compare("send ring", end -> end.sendRing);
        compare("doorbell register", end -> end.register);
        compare("doorbell records", end -> end.records);
        return messages;
    }

    private void postReceives(ReceiveList receives, long size) {
        for (int i = 0; i < receives.length(); i++) {
            receives.setBuffer(i, place(true), size);
            receives.setId(i, random.nextLong());
        }
        driver.access.post(driver.pair, receives);
        direct.access.post(direct.pair, receives);
        compare("receive ring", end -> end.receiveRing);
        compare("doorbell records", end -> end.records);
    }

    /** Half are short, and the others lie on both sides of the BlueFlame and inline limits. */
    private long size() {
        return random.nextInt(random.nextBoolean() ? 50 : random.nextInt(8) == 0 ? LONGEST : RingEnd.INLINE + 60);
    }

    private long place(boolean written) {
        return (written ? HALF : 0) + random.nextInt(HALF - LONGEST);
    }

    private void compare(String part, Function<RingEnd, MemorySegment> of) {
        MemorySegment theirs = of.apply(driver);
        MemorySegment ours = of.apply(direct);
        for (long from = 0, skipped; (skipped = theirs.asSlice(from).mismatch(ours.asSlice(from))) >= 0; from++) {
            from += skipped;
            boolean isNumber = from % 64 == NUMBER_BYTE
                    && theirs.get(JAVA_BYTE, from) == (byte) driver.pair.number()
                    && ours.get(JAVA_BYTE, from) == (byte) direct.pair.number();
            if (!isNumber) {
                assertThat(ours.get(JAVA_BYTE, from))
                        .as("byte %d of the %s", from, part)
                        .isEqualTo(theirs.get(JAVA_BYTE, from));
            }
        }
    }

    private void compareCompletions() {
        int count = driver.poll(expected);
        assertThat(direct.poll(actual)).isEqualTo(count).isPositive();
        expected.requireSuccess(count, driver.queue);
        actual.requireSuccess(count, direct.queue);
        for (int i = 0; i < count; i++) {
            if (actual.id(i) != expected.id(i)) {
                assertThat(actual.id(i)).isEqualTo(expected.id(i));
            }
        }
        compare("consumer index", end -> end.consumerRecord);
    }
}
