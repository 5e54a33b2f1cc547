package dev.verbsbench.bench.fork;

import static dev.verbsbench.bench.fork.Invocation.NOTHING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.verbsbench.bench.binding.Twins;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.Iterator;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class InstructionCountTest {
    private static final long NO_LIMIT = 1_000_000;
    private static final MemorySegment FOUR_A_STEP = Twins.function("twin_no_ops");

    private final InstructionCount counter = new InstructionCount();

    @BeforeAll
    static void compileTheCall() {
        Twins.warmUp();
        Compilers.await();
    }

    @Test
    void aKnownLoopIsCountedToTheInstruction() {
        Invocation loop = Invocation.ofAnyLength(1024, 1, ops -> of(() -> Twins.call(FOUR_A_STEP, 25L * ops, 0, 0)));
        assertThat(counter.perOp(loop, 1024, NOTHING)).hasValue(100);
    }

    @Test
    void aLoopThatIsTooLongIsGivenUpAndStillEnds() {
        assertThat(counter.steps(of(() -> Twins.call(FOUR_A_STEP, 10_000_000, 0, 0)), 1000))
                .isEmpty();
    }

    @Test
    void aThreadThatStartsDuringACountIsNotStepped() {
        CompletableFuture<Boolean> ran = new CompletableFuture<>();
        Thread thread = new Thread(() -> ran.complete(true));
        assertThat(counter.steps(of(thread::start), NO_LIMIT)).isEmpty();
        assertThat(ran).succeedsWithin(Duration.ofMinutes(1));
    }

    @Test
    void aCollectionDuringACountDoesNoHarm() {
        Invocation collection = of(System::gc);
        collection.run();
        assertThat(counter.steps(collection, NO_LIMIT)).isPresent();
    }

    @Test
    void onlyACountThatComesTwiceIsBelieved() {
        assertThat(firstRepeated(900, 512, 530, 512)).hasValue(512);
        assertThat(firstRepeated(1, 2, 3, 4, 5, 6, 6)).isEmpty();
    }

    private static OptionalLong firstRepeated(long... counts) {
        Iterator<Long> next = LongStream.of(counts).iterator();
        return InstructionCount.repeated(() -> OptionalLong.of(next.next()));
    }

    private static Invocation of(Runnable timed) {
        return new Invocation(NOTHING, timed, NOTHING);
    }
}
