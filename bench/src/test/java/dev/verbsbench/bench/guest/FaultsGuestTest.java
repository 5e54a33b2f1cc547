package dev.verbsbench.bench.guest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.verbsbench.bench.jar.Jar;
import dev.verbsbench.bench.launcher.cli.InProcess;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** The lost link comes last of all tests, so that no other depends on how soon the device recovers. */
@Order(Integer.MAX_VALUE)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class FaultsGuestTest extends GuestTestBase {
    private static final String ROWS =
            "PostRecv PostSend -p binding=ffm -p batch=1 -p size=64 -opi 8 -f 0 --no-pairing";

    private static String peer;

    /** The shared server would follow a client to its GID, so this one is given its own. It ends with the guest. */
    @BeforeAll
    static void startServer() {
        InProcess server = InProcess.start("server --bind 127.0.0.1 --port 0 --device rxe0 --gid-index 1 --cpu none");
        peer = " --peer 127.0.0.1:" + server.port();
    }

    @Test
    void aGidThatDoesNotExistIsBadUsage() {
        assertThat(measure(ROWS + peer + " --gid-index 9").exits(2).err()).contains("index 9", "choose from");
    }

    @Test
    void aGidThatCannotReachThePeerIsNamed() {
        assertThat(measure(ROWS + peer + " --gid-index 0").exits(3).err()).contains("cannot reach", "--gid-index");
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void aLinkThatGoesDownFailsTheRunAndLeavesNoPartialRow() throws Exception {
        InProcess measuring = InProcess.start(ROWS + peer + " --cpu none -wi 0 -i 1 -r 1hr --out", run);
        Path log = run.resolve("jmh.log");
        // JMH announces an iteration before its set-up, so this also waits for traffic.
        measuring.await(() -> Files.exists(log) && Jar.read(log).contains("Iteration"));
        long sent = packets();
        measuring.await(() -> packets() >= sent + 200);

        program("ip link set veth0 down").exits(0);
        try {
            assertThat(measuring.exits(3).err()).contains("rxe0 port 1 is DOWN", "Failures: 1", "--resume");
            assertThat(rows()).isEmpty();
            assertThat(InProcess.start("--resume", run).exits(2).err()).contains("no active port");
        } finally {
            program("ip link set veth0 up").exits(0);
        }
        String isBack = "grep -qs ACTIVE state && grep -qs ffff:c000:0201 gids/1";
        program("timeout 60 sh -c", "cd " + PORT + "; until " + isBack + "; do sleep 0.1; done")
                .exits(0);
    }

    private static long packets() {
        return Long.parseLong(Jar.read(PORT.resolve("hw_counters/sent_pkts")).strip());
    }
}
