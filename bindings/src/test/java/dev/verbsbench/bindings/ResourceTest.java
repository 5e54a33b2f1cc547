package dev.verbsbench.bindings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class ResourceTest {
    private final AtomicInteger destroyed = new AtomicInteger();

    @SuppressWarnings("NullAway") // Closing needs no library.
    private static Device destroyedBy(Runnable destroy) {
        return new Device(null, "mock", 1, destroy);
    }

    private static CompletableFuture<Void> elsewhere(Runnable step) {
        return CompletableFuture.runAsync(
                        step, task -> Thread.ofPlatform().daemon().start(task))
                .orTimeout(1, TimeUnit.MINUTES);
    }

    @Test
    void aCloseThatBlocksHoldsUpOnlyItsOwnResource() {
        CompletableFuture<Boolean> entered = new CompletableFuture<>();
        CompletableFuture<Boolean> released = new CompletableFuture<>();
        Device slow = destroyedBy(() -> {
            destroyed.incrementAndGet();
            entered.complete(true);
            released.join();
        });
        CompletableFuture<Void> first = elsewhere(slow::close);
        entered.orTimeout(1, TimeUnit.MINUTES).join();
        CompletableFuture<Void> second = elsewhere(slow::close);
        try {
            elsewhere(() -> destroyedBy(() -> {}).close()).join();
            assertThat(second).isNotDone();
        } finally {
            released.complete(true);
        }
        CompletableFuture.allOf(first, second).join();
        assertThat(destroyed).hasValue(1);
    }

    @Test
    void aCloseThatFailsCanBeTriedAgain() {
        Device busy = destroyedBy(() -> {
            if (destroyed.incrementAndGet() == 1) {
                throw new IllegalStateException("busy");
            }
        });
        assertThatIllegalStateException().isThrownBy(busy::close);
        assertThat(busy.isOpen()).isTrue();
        busy.close();
        assertThat(busy.isOpen()).isFalse();
    }
}
