package dev.verbsbench.bench.guest;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.verbsbench.bench.launcher.cli.InProcess;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What the raw-eth command and its benchmarks say of a device on which they cannot run. */
class RawEthGuestTest extends GuestTestBase {
    private static final int CAPABILITY_VERSION_3 = 0x20080522;
    private static final int CAP_NET_RAW = 13;

    @Test
    void aDeviceWithoutRawPacketsIsNamed() throws IOException {
        refused("rxe0 has no raw packet");
    }

    @Test
    void aDeviceWithoutRssIsNamed() {
        assertThat(InProcess.start("raw-eth --server -d rxe0 --rss 2 --promiscuous -j ::1 -J ::2 --wait 1")
                        .exits(2)
                        .err())
                .contains("rxe0 has no receive-side scaling");
    }

    /** Capabilities belong to a thread and to those that it starts, so this test has a thread of its own. */
    @Test
    @Timeout(value = 20, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aMissingCapabilityIsNamed() throws Throwable {
        giveUpNetRaw();
        refused("CAP_NET_RAW");
    }

    private void refused(String reason) throws IOException {
        assertThat(InProcess.start("raw-eth --server -d rxe0 -B 02:00:00:00:00:02 --wait 1")
                        .exits(2)
                        .err())
                .contains(reason);
        measure("RawEth --suite quick -p binding=ffm -f 0").exits(3);
        assertThat(rows()).isEmpty();
        assertThat(environment().path("skipped"))
                .isNotEmpty()
                .allSatisfy(row -> assertThat(row.path("reason").asText()).contains(reason));
    }

    /** Takes the capability out of this thread's effective set. */
    private static void giveUpNetRaw() throws Throwable {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment header = arena.allocateFrom(JAVA_INT, CAPABILITY_VERSION_3, 0);
            MemorySegment sets = arena.allocate(JAVA_INT, 6);
            call("capget", header, sets);
            sets.set(JAVA_INT, 0, sets.get(JAVA_INT, 0) & ~(1 << CAP_NET_RAW));
            call("capset", header, sets);
        }
    }

    @SuppressWarnings("restricted")
    private static void call(String name, MemorySegment header, MemorySegment sets) throws Throwable {
        Linker linker = Linker.nativeLinker();
        int status = (int) linker.downcallHandle(
                        linker.defaultLookup().find(name).orElseThrow(),
                        FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS))
                .invokeExact(header, sets);
        assertThat(status).as(name).isZero();
    }
}
