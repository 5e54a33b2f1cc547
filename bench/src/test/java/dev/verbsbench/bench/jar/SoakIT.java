package dev.verbsbench.bench.jar;

import static org.assertj.core.api.Assertions.assertThat;

import dev.verbsbench.bench.soak.Footprint;
import dev.verbsbench.bench.soak.Soak;
import dev.verbsbench.fixtures.DeviceChoice;
import dev.verbsbench.fixtures.PeerAddress;
import dev.verbsbench.fixtures.Token;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** A short scripts/soak. */
class SoakIT extends WithJar {
    @Test
    void aServerStatesItsLimitsAndDoesNotGrow() throws IOException {
        // The JIT's memory would drown what so few connections can show.
        jar.jvmOptions.add("-Xint");
        Jar.Launch server = jar.start("server --bind 127.0.0.1 --port 0 --device builtin --cpu none --no-token"
                + " --max-memory 8M --max-qps 5 --max-threads 1");
        server.await(() -> server.out().endsWith("\n"));
        assertThat(server.err()).contains("8 MiB", "5 queue pairs", "1 thread");
        PeerAddress address = PeerAddress.parse(server.out().replaceAll("(?s).*--peer (\\S+).*", "$1"));

        Soak soak = new Soak(server.process().pid(), address, Token.NONE, DeviceChoice.builtin());
        Footprint early = soak.after(6);
        Footprint late = soak.after(48);
        assertThat(late.growthSince(early)).as("%s, then %s", early, late).isEmpty();
        assertThat(late.residentKib()).isLessThan(early.residentKib() + 3072);
        assertThat(server.err()).doesNotContain("Dropped");
    }

    @Test
    void growthInAnyFigureIsNoticed() {
        assertThat(new Footprint(11, 11, 4, 200_000).growthSince(new Footprint(10, 10, 0, 100_000)))
                .containsExactly("descriptors", "threads", "locked memory", "resident size");
    }
}
