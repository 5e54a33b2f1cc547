package dev.verbsbench.bench.fork.counters;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.verbsbench.fixtures.FixtureException;
import dev.verbsbench.fixtures.Owner;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openjdk.jmh.profile.ProfilerException;
import org.openjdk.jmh.results.ScalarResult;

class AcmTest {
    @TempDir
    Path folder;

    private final Owner owner = new Owner();
    private final List<FakeAcm> servers = new ArrayList<>();

    @AfterEach
    void stop() {
        owner.close();
    }

    private Acm answering(FakeAcm.Script script) throws IOException {
        Path socket = folder.resolve("acm" + servers.size());
        servers.add(owner.own(new FakeAcm(socket, script)));
        return Acm.atSocket(socket.toString());
    }

    private void refuses(String cause, FakeAcm.Script script) throws IOException {
        Acm acm = answering(script);
        assertThatThrownBy(() -> acm.counters("total"))
                .isInstanceOf(FixtureException.class)
                .hasMessageContaining(acm.name())
                .hasMessageContaining(cause);
    }

    @Test
    void requestsAreThoseOfLibacm() throws IOException {
        Acm acm = answering(FakeAcm.counting(() -> new long[] {1}));
        List.of("total", "200", "192.0.2.1", "::1", "n1").forEach(acm::counters);

        String bySource = "0102000000000058" + "0000000000000001" + "01000000";
        assertThat(servers.getFirst().requests)
                .map(HexFormat.of()::formatHex)
                .containsExactly(
                        "0102000000000010" + "0000000000000001",
                        "01020000c8000010" + "0000000000000001",
                        bySource + "02000000" + "c0000201" + "00".repeat(60),
                        bySource + "03000000" + "00".repeat(15) + "01" + "00".repeat(48),
                        bySource + "01000000" + "6e31" + "00".repeat(62));
    }

    @Test
    void aReplyMayComeAByteAtATime() throws IOException {
        Acm acm = answering((request, client) -> {
            ByteBuffer reply = FakeAcm.reply(request, 0, 1, 1L << 40, 3);
            for (int at = 0; at < reply.limit(); at++) {
                client.write(reply.slice(at, 1));
                LockSupport.parkNanos(1_000_000);
            }
        });
        assertThat(acm.counters("total")).containsExactly(1L, 1L << 40, 3L);
    }

    @Test
    void brokenRepliesGiveNoNumbers() throws IOException {
        refuses("after 0 of 16 bytes", (_, _) -> {});
        refuses(
                "after 9 of 16",
                (request, client) -> client.write(FakeAcm.reply(request, 0, 1).limit(9)));
        refuses(
                "after 20 of 32",
                (request, client) ->
                        client.write(FakeAcm.reply(request, 0, 1, 2).limit(20)));
        refuses(
                "announces 7 counters",
                (request, client) -> client.write(FakeAcm.reply(request, 0, 1).put(3, (byte) 7)));
        refuses("announces 0 counters", (request, client) -> client.write(FakeAcm.reply(request, 0)));
        refuses("status 1", (request, client) -> client.write(FakeAcm.reply(request, 1)));
        refuses("no endpoint", (request, client) -> client.write(FakeAcm.reply(request, 7)));
        for (int at : new int[] {0, 1, 7, 15}) {
            refuses(
                    "not ibacm's answer",
                    (request, client) ->
                            client.write(FakeAcm.reply(request, 0, 1).put(at, (byte) 9)));
        }
    }

    @Test
    void silenceEndsAtTheDeadline() throws IOException {
        Acm silent = answering((_, client) -> client.read(ByteBuffer.allocate(1)));
        Acm hasty = new Acm("silent", silent.address(), Duration.ofMillis(100));
        assertThatThrownBy(() -> hasty.counters("total")).hasMessageContaining("no whole reply came");
    }

    @Test
    void aRestartLeavesEveryChangeUnknown() {
        assertThat(AcmProfiler.changes(List.of(5L, 1L), List.of(9L, 1L)))
                .map(ScalarResult::getScore)
                .containsExactly(4.0, 0.0);
        assertThat(AcmProfiler.changes(List.of(5L, 1L), List.of(0L, 3L)))
                .map(ScalarResult::getScore)
                .containsExactly(Double.NaN, Double.NaN);
    }

    @Test
    void theProfilerRefusesUnknownOptions() {
        for (String options : List.of("sock=/x", "socket=", "socket=/x;tcp=127.0.0.1", "socket=/x;endpoint=0")) {
            assertThatThrownBy(() -> new AcmProfiler(options)).isInstanceOf(ProfilerException.class);
        }
    }
}
