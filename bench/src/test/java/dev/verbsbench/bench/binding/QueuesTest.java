package dev.verbsbench.bench.binding;

import static org.assertj.core.api.Assertions.assertThat;

import dev.verbsbench.bench.peer.Endpoint;
import dev.verbsbench.bench.peer.Shape;
import dev.verbsbench.bindings.Completions;
import dev.verbsbench.fixtures.Adapter;
import dev.verbsbench.fixtures.DeviceChoice;
import dev.verbsbench.fixtures.Owner;
import java.lang.ref.WeakReference;
import org.junit.jupiter.api.Test;

class QueuesTest {
    @Test
    void theCompletionsOutliveEveryJavaReferenceToThem() {
        try (Owner owner = new Owner()) {
            Adapter adapter = owner.own(Adapter.open(DeviceChoice.builtin()));
            Endpoint endpoint = Endpoint.selfConnected(owner, adapter, Shape.plain(4, 64));
            WeakReference<Completions> used =
                    new WeakReference<>(Queues.of(endpoint, 2, true, false).completions());
            WeakReference<Completions> unused = new WeakReference<>(new Completions(2));
            System.gc();
            assertThat(unused.get()).isNull();
            assertThat(used.get()).isNotNull();
        }
    }
}
