package dev.verbsbench.bench.jar;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.verbsbench.bench.tools.pingpong.Stock;
import dev.verbsbench.fixtures.Adapter;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The pingpong command against the installed ibv_rc_pingpong on the built-in device, and against peers that misbehave. */
class PingpongIT extends WithJar {
    private static final Map<String, String> PRELOAD =
            Map.of("LD_PRELOAD", Adapter.builtinLibrary().toString());

    @BeforeEach
    void useDecimalCommas() {
        jar.jvmOptions.add("-Duser.language=de");
    }

    private Jar.Launch client(int port, String flags) throws IOException {
        return jar.start("pingpong -d builtin " + flags + " 127.0.0.1 -p" + port);
    }

    private Jar.Launch server(String flags) throws IOException {
        return jar.start("pingpong --ib-dev=builtin --bind 127.0.0.1 --port 0 " + flags);
    }

    /** Both programs get the same words, so these also show that they are read alike. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "-i 1",
                "-tNoP -c -s0x2710 -g 0 -r 7 -r 9",
                "--events --dm --chk --size=5001 --mtu 4096 --sl 3 --ib-port 1",
                "--iodp --prefetch --new_send --ts --gid-idx 0 --rx-depth 1 -s 8"
            })
    void itTakesEitherRoleAgainstTheStockProgram(String flags) throws Exception {
        Jar.Launch server = server(flags + " --iters 40 --warmup 10");
        try (Stock stock = Stock.server(jar.folder, PRELOAD, flags + " -n 50")) {
            agree(client(stock.port(), flags + " -n40 --warmup=10"), stock);
        }
        try (Stock stock = Stock.client(jar.folder, PRELOAD, server.port(), flags + " -n 50")) {
            agree(server, stock);
        }
    }

    private static void agree(Jar.Launch ours, Stock stock) throws Exception {
        List<String> lines = ours.exits(0).out().lines().toList();
        String theirs = stock.finish();
        Stock.requireSameAddresses(ours.out(), theirs);
        assertThat(shapes(lines.subList(2, lines.size() - 1)))
                .isEqualTo(shapes(theirs.lines().skip(2).toList()));
        assertThat(number(lines.get(2)) * 50)
                .isEqualTo(number(theirs.lines().toList().get(2)) * 40);
        assertThat(lines.get(3)).startsWith("40 iters in ");
        assertThat(lines.getLast()).matches("39 whole round trips, usec: min .*, p99\\.99 \\d+\\.\\d{3}, max .*");
        assertThat(ours.err()).startsWith("Device builtin").contains("NIC", "warm-up");
    }

    /** The lines with their numbers blanked, except for the count of decimals. */
    private static List<String> shapes(List<String> lines) {
        return lines.stream()
                .map(line -> line.replaceAll("(?<![.\\d])\\d+", "N").replaceAll("\\d", "d"))
                .toList();
    }

    private static long number(String line) {
        return Long.parseLong(line.substring(0, line.indexOf(' ')));
    }

    @Test
    void wrongBytesFailTheCheck() throws Exception {
        Jar.Launch server = server("-c -s 5000 -n 5");
        try (Stock stock = Stock.client(jar.folder, PRELOAD, server.port(), "-s 5000 -n 5")) {
            stock.finish();
        }
        assertThat(server.exits(3).out()).endsWith("invalid data in page 0\ninvalid data in page 1\n");
        assertThat(server.err()).contains("check failed");
    }

    @Test
    void aPeerWithOtherNumbersIsAFailureWithoutFigures() throws Exception {
        Jar.Launch server = server("-s 100");
        try (Stock fewer = Stock.server(jar.folder, PRELOAD, "-n 10");
                Stock smaller = Stock.server(jar.folder, PRELOAD, "-s 100");
                Stock _ = Stock.client(jar.folder, PRELOAD, server.port(), "-s 99")) {
            jar.environment.put("VERBSBENCH_TIMEOUT", "3");
            Jar.Launch longer = client(fewer.port(), "-n 10 --warmup 5");
            Jar.Launch larger = client(smaller.port(), "-s 101");
            failsWith(server, "99 bytes", "-s 100");
            failsWith(longer, "11 of 15 sends", "15 exchanges");
            failsWith(larger, "IBV_WC_REM_INV_REQ_ERR", "-s 101");
        }
    }

    @Test
    void silenceEndsAtTheDeadline() throws Exception {
        jar.environment.put("VERBSBENCH_TIMEOUT", "3");
        try (ServerSocket mute = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                Stock frozen = Stock.server(jar.folder, PRELOAD, "-e -n 2000000000")) {
            Jar.Launch unanswered = client(mute.getLocalPort(), "-n 5");
            Jar.Launch polling = server("-n 5");
            Jar.Launch sleeping = client(frozen.port(), "-e -n 2000000000");
            sleeping.await(() -> sleeping.out().contains("remote address"));
            frozen.freeze();
            try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), polling.port())) {
                // Its own address is one that it can connect to, and that nothing is sent from.
                String address = polling.out().replaceAll("(?s).*LID 0x(.*), QPN 0x(.*), PSN 0x(.{6}).*", "$1:$2:$3:");
                socket.getOutputStream().write((address + "0".repeat(32) + "\0done\0").getBytes(US_ASCII));
                failsWith(polling, "0 of 5 sends", "within 3 s");
            }
            failsWith(unanswered, "address", "within 3 s");
            failsWith(sleeping, "of 2000000000 sends", "within 3 s");
        }
    }

    @Test
    void strangersAreTurnedAway() throws Exception {
        Jar.Launch server = server("-n 5");
        try (ServerSocket curt = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            curt.setSoTimeout(60_000);
            Jar.Launch client = client(curt.getLocalPort(), "-n 5");
            try (Socket socket = curt.accept()) {
                assertThat(socket.getInputStream().readNBytes(52)).hasSize(52);
                socket.getOutputStream().write("0001:".getBytes(US_ASCII));
            }
            failsWith(client, "closed", "5 of the 52 bytes");
            Jar.Launch second = jar.start("pingpong -d builtin --bind 127.0.0.1 -p " + curt.getLocalPort());
            assertThat(second.exits(2).err()).contains("cannot listen");
        }
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), server.port())) {
            socket.getOutputStream().write("GET / HTTP/1.1\r\n".repeat(4).getBytes(US_ASCII));
            failsWith(server, "no address");
        }
    }

    private static void failsWith(Jar.Launch launch, String... reasons) {
        assertThat(launch.exits(3).err()).contains(reasons);
        assertThat(launch.out()).doesNotContain("iters in");
    }
}
