package dev.verbsbench.bench.guest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.verbsbench.bench.launcher.cli.InProcess;
import dev.verbsbench.bench.tools.pingpong.Stock;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The pingpong command against ibv_rc_pingpong. */
class PingpongGuestTest extends GuestTestBase {
    @ParameterizedTest
    @ValueSource(strings = {"-c -s 10000", "-e -N -c -r 4", "-s 8 -m 512 -l 1"})
    void itTakesEitherRole(String flags) throws Exception {
        String ours = "pingpong " + flags + " -n 20 --warmup 5 ";
        String theirs = "-g 1 -n 25 " + flags;
        try (Stock stock = Stock.server(run.getParent(), Map.of(), theirs)) {
            agree(InProcess.start(ours + "127.0.0.1 -p " + stock.port()), stock);
        }
        InProcess server = InProcess.start(ours + "-g 1 -p 0 --bind 127.0.0.1");
        try (Stock stock = Stock.client(run.getParent(), Map.of(), server.port(), theirs)) {
            agree(server, stock);
        }
    }

    private static void agree(InProcess ours, Stock stock) throws Exception {
        assertThat(ours.exits(0).out()).contains("\n20 iters in ", "\n19 whole round trips");
        assertThat(ours.err()).contains("rxe0", "software");
        String theirs = stock.finish();
        assertThat(theirs).contains("\n25 iters in ");
        Stock.requireSameAddresses(ours.out(), theirs);
    }

    @ParameterizedTest
    @CsvSource({"-t, no completion timestamps", "-j, no device memory", "-m 4096, 1024"})
    void whatTheDeviceLacksIsRefused(String flags, String reason) {
        assertThat(InProcess.start("pingpong --bind 127.0.0.1 -p 0 " + flags)
                        .exits(2)
                        .err())
                .contains(reason);
    }

    /** Without -g the stock program gives up as soon as it has read our address. */
    @Test
    void aStockServerWithoutAGidIsExplained() throws Exception {
        try (Stock stock = Stock.server(run.getParent(), Map.of(), "")) {
            assertThat(InProcess.start("pingpong 127.0.0.1 -p " + stock.port())
                            .exits(3)
                            .err())
                    .contains("ibv_rc_pingpong -g");
        }
    }
}
