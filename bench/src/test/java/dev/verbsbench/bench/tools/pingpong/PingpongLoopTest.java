package dev.verbsbench.bench.tools.pingpong;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import dev.verbsbench.fixtures.Adapter;
import dev.verbsbench.fixtures.Owner;
import dev.verbsbench.results.BadInputException;
import java.lang.foreign.ValueLayout;
import java.lang.management.ManagementFactory;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

/** Both ends in this JVM, on the built-in device. */
class PingpongLoopTest {
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    private final Owner owner = new Owner();

    private record End(PingpongEnd side, PingpongLoop loop) {}

    @AfterEach
    void close() {
        owner.close();
    }

    private End end(String words) {
        PingpongOptions flags = CommandLine.populateCommand(new PingpongOptions(), ("-d builtin " + words).split(" "));
        flags.validate();
        PingpongEnd side = new PingpongEnd(owner, owner.own(Adapter.open(flags.choice())), flags);
        return new End(side, new PingpongLoop(owner, side, flags));
    }

    private static FutureTask<PingpongLoop.Timing> serve(End server, End client) {
        server.side.connect(client.side.address);
        client.side.connect(server.side.address);
        FutureTask<PingpongLoop.Timing> served = new FutureTask<>(() -> server.loop.play(() -> {}));
        Thread.ofPlatform().daemon().start(served);
        return served;
    }

    @ParameterizedTest
    @CsvSource({"1, 0, -r 1", "1, 1, -r 2", "2, 0, -s 0", "2, 3, -e", "130, 129, -e -N -r 3"})
    void bothEndsCountOnlyTheTimedExchanges(int iterations, int warmup, String more) throws Exception {
        String words = "-t -n " + iterations + " --warmup " + warmup + " " + more;
        End client = end(words + " HOST");
        FutureTask<PingpongLoop.Timing> served = serve(end(words), client);
        long start = System.nanoTime();
        PingpongLoop.Timing[] timings = {client.loop.play(() -> {}), served.get(1, TimeUnit.MINUTES)};
        for (PingpongLoop.Timing timing : timings) {
            assertThat(timing.roundTrips().getTotalCount()).isEqualTo(iterations - 1);
            assertThat(timing.ticks().getCount()).isEqualTo(iterations - 1);
            // The built-in device ticks in nanoseconds.
            assertThat(timing.ticks().getSum()).isLessThan(System.nanoTime() - start);
            // The histogram keeps three digits.
            assertThat(timing.roundTrips().getMean() * (iterations - 1)).isLessThan(timing.nanos() * 1.001);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"-s 64", "-e -t -N"})
    void theTimedExchangesAllocateNothing(String more) throws Exception {
        int iterations = 300;
        String words = "-r 3 --warmup 200 -n " + iterations + " " + more;
        End client = end(words + " HOST");
        FutureTask<PingpongLoop.Timing> served = serve(end(words), client);
        Class.forName(PingpongLoop.Timing.class.getName());
        long[] before = {THREADS.getCurrentThreadAllocatedBytes()};
        client.loop.play(() -> before[0] = THREADS.getCurrentThreadAllocatedBytes());
        long allocated = THREADS.getCurrentThreadAllocatedBytes() - before[0];
        served.get(1, TimeUnit.MINUTES);
        // The smallest object has 16 bytes. The result takes a few.
        assertThat(allocated).isLessThan(8L * iterations);
    }

    @Test
    void theCheckFailsUntilEveryByteHasArrived() throws Exception {
        End server = end("-c -s 8195 -n 3");
        End client = end("-c -s 8195 -n 3 HOST");
        assertThat(server.side.payload.invalidPages()).containsExactly(0, 1, 2);
        assertThat(client.side.payload.invalidPages()).containsExactly(0, 1, 2);
        FutureTask<PingpongLoop.Timing> served = serve(server, client);
        client.loop.play(() -> {});
        served.get(1, TimeUnit.MINUTES);
        assertThat(server.side.payload.invalidPages()).isEmpty();
        assertThat(client.side.payload.invalidPages()).isEmpty();
        client.side.payload.region().segment().set(ValueLayout.JAVA_BYTE, 8194, (byte) 0);
        assertThat(client.side.payload.invalidPages()).containsExactly(2);
    }

    @Test
    void aByteDamagedInTheFirstMessageIsStillFoundAfterTheLast() throws Exception {
        End server = end("-c -s 8192 -n 3");
        End client = end("-c -s 8192 -n 3 HOST");
        PingpongBuffer payload = client.side.payload;
        payload.region().segment().set(ValueLayout.JAVA_BYTE, payload.firstMessage() + 5000, (byte) 1);
        FutureTask<PingpongLoop.Timing> served = serve(server, client);
        client.loop.play(() ->
                payload.region().segment().set(ValueLayout.JAVA_BYTE, payload.firstMessage() + 5000, (byte) 0x7b));
        served.get(1, TimeUnit.MINUTES);
        assertThat(server.side.payload.invalidPages()).containsExactly(1);
        assertThat(payload.invalidPages()).containsExactly(1);
    }

    @ParameterizedTest
    @CsvSource({
        "-n 0, -n 0 is out of range",
        "-s -1, -s -1 is out of range",
        "-r 99999999, -r 99999999 is out of range",
        "-l 16, from 0 to 15",
        "-p 0 HOST, from 1 to 65535",
        "-m 1000, is no MTU",
        "-P, add -o or -O",
        "-O -j, cannot be paged on demand",
        "-c -s 0, nothing to check",
        "-j -s 2000000000, device memory",
        "--bind ::1 HOST, is for a server"
    })
    void whatCannotWorkIsRefused(String words, String reason) {
        assertThatThrownBy(() -> end(words))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(reason);
    }
}
