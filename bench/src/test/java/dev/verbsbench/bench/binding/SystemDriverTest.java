package dev.verbsbench.bench.binding;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import dev.verbsbench.bench.peer.Endpoint;
import dev.verbsbench.bench.peer.Link;
import dev.verbsbench.bench.peer.QueueAccess;
import dev.verbsbench.bench.peer.Shape;
import dev.verbsbench.bindings.Verbs;
import dev.verbsbench.bindings.generated.ibv_context;
import dev.verbsbench.bindings.generated.ibv_context_ops;
import dev.verbsbench.bindings.generated.ibv_cq_ex;
import dev.verbsbench.fixtures.Adapter;
import dev.verbsbench.fixtures.DeviceChoice;
import dev.verbsbench.fixtures.Owner;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** On mlx5-sim, the timed calls are the installed driver's own code, and the model takes no part in them. */
class SystemDriverTest {
    private static final Shape SHAPE = new Shape(8, 64, 0, Shape.ReceiveQueue.TIMESTAMPED);

    private final Owner owner = new Owner();
    private final Adapter adapter = owner.own(Adapter.open(new DeviceChoice(DeviceChoice.SIMULATED, null, null)));

    @AfterEach
    void close() {
        owner.close();
    }

    @Test
    void everyTimedFunctionLiesInTheUnchangedCodeOfTheSystemsLibmlx5() throws IOException {
        Path driver = Verbs.system().path().resolveSibling("libmlx5.so.1").toRealPath();
        String[] mapping = Files.readAllLines(Path.of("/proc/self/maps")).stream()
                .filter(line -> line.contains(" r-xp ") && line.endsWith(" " + driver))
                .findFirst()
                .orElseThrow()
                .split("[ -]+");
        long start = Long.parseLong(mapping[0], 16);
        long end = Long.parseLong(mapping[1], 16);
        MemorySegment inFile =
                MemorySegment.ofArray(Files.readAllBytes(driver)).asSlice(Long.parseLong(mapping[4], 16), end - start);
        assertThat(Twins.MEMORY.asSlice(start, end - start).mismatch(inFile)).isNegative();

        long operations = adapter.device().nativeHandle() + ibv_context.ops$offset();
        long queue = Link.inThisThread(owner, adapter, SHAPE, QueueAccess.VERBS)
                .endpoint()
                .receiveQueue()
                .nativeHandle();
        assertThat(List.of(
                        operations + ibv_context_ops.post_send$offset(),
                        operations + ibv_context_ops.post_recv$offset(),
                        operations + ibv_context_ops.poll_cq$offset(),
                        queue + ibv_cq_ex.start_poll$offset(),
                        queue + ibv_cq_ex.read_completion_ts$offset(),
                        queue + ibv_cq_ex.end_poll$offset()))
                .allSatisfy(
                        slot -> assertThat(Twins.MEMORY.get(JAVA_LONG, slot)).isBetween(start, end - 1));
    }

    static List<String> bindings() {
        return Bindings.bundled().on(DeviceChoice.SIMULATED).inSuite(LoopKind.QUEUES, false);
    }

    @ParameterizedTest
    @MethodSource("bindings")
    void timedPostsAndPollsLeaveTheModelIdle(String name) {
        Binding binding = Bindings.bundled().named(name);
        Link link = Link.inThisThread(owner, adapter, SHAPE, binding.queueAccess());
        Endpoint endpoint = link.endpoint();
        QueueLoops loops = binding.queueLoops(Queues.of(endpoint, 2, true, false));
        loops.postSend(3);
        // It throws if a send has completed.
        loops.pollEmpty(10_000);
        link.orderCollect(6);
        assertThat(loops.pollReady(6)).as("polls in vain").isZero();
        loops.pollEmpty(1);
    }
}
