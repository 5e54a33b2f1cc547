package dev.verbsbench.bench.fork;

import static dev.verbsbench.bench.fork.Invocation.NOTHING;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntToLongFunction;
import org.junit.jupiter.api.Test;

class SettlingTest {
    private final AtomicInteger calls = new AtomicInteger();

    @Test
    void aSlowFirstCallDoesNotLeaveALoopUncompiled() {
        assertThat(settle(call -> call == 1 ? 150 : 0).isSettled()).isTrue();
        assertThat(calls).hasValueGreaterThanOrEqualTo(1000);
    }

    @Test
    void aLoopOfSlowOperationsIsLeftAlone() {
        assertThat(settle(_ -> 20).isSettled()).isFalse();
        assertThat(calls).hasValueLessThan(50);
    }

    private Settling settle(IntToLongFunction millisOfCall) {
        Runnable timed =
                () -> LockSupport.parkNanos(Duration.ofMillis(millisOfCall.applyAsLong(calls.incrementAndGet()))
                        .toNanos());
        Settling loop = new Settling(new Invocation(NOTHING, timed, NOTHING), 1024, NOTHING);
        Settling.settle(List.of(loop));
        return loop;
    }
}
