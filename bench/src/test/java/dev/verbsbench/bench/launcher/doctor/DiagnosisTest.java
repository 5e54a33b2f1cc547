package dev.verbsbench.bench.launcher.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.verbsbench.bench.host.LockLimit;
import dev.verbsbench.fixtures.DeviceChoice;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each test breaks one thing on a made-up host that is otherwise sound. */
class DiagnosisTest {
    private static final long MIB = 1 << 20;
    private static final Host.Slot ROUTED = new Host.Slot(3, "::ffff:192.0.2.1", "ROCE_V2", false, "eth0");

    private final Map<String, String> opened = new TreeMap<>(Map.of("name", "mlx5_0", "port", "1", "portMtu", "4096"));
    private final Map<String, String> peer = new TreeMap<>();
    private final Map<Attempt.Step, String> problems = new TreeMap<>();
    private final List<Host.Nic> others = new ArrayList<>();
    private DeviceChoice choice = new DeviceChoice(null, null, null);
    private @Nullable String platformProblem;
    private @Nullable String libraryProblem;
    private Host.@Nullable FileAccess access = Host.FileAccess.GRANTED;
    private boolean listed = true;
    private Host.NicPort port = port("ACTIVE", "Ethernet", ROUTED);
    private LockLimit memlock = new LockLimit(LockLimit.UNLIMITED, LockLimit.UNLIMITED, false);
    private Host.Processors cpus = new Host.Processors(List.of(0, 1, 8, 9), 4, Set.of("performance"));
    private int runnable = 6;

    private static Host.NicPort port(String state, String layer, Host.Slot slot) {
        Host.GidTable table = new Host.GidTable(List.of(slot), slot.index(), "it is the only one", true);
        return new Host.NicPort(1, state, layer, null, null, 4096, null, table);
    }

    private Host.Nic nic(String name, Host.NicPort only) {
        Host.DeviceFile file = access == null ? null : new Host.DeviceFile("/dev/infiniband/uverbs0", access);
        Host.Attachment attachment = new Host.Attachment("mlx5_core", file, 1, List.of(8, 9, 10));
        return new Host.Nic(name, "hardware", attachment, listed, null, Map.of("atomics", false), List.of(only));
    }

    private void nothingOpens(String complaint) {
        opened.clear();
        problems.put(Attempt.Step.DEVICE, complaint);
    }

    private DoctorReport report() {
        Host.DeviceFile cm = new Host.DeviceFile("/dev/infiniband/rdma_cm", Host.FileAccess.GRANTED);
        Host host = new Host(
                Map.of("host", "node1"),
                new Host.Software(platformProblem, "libibverbs.so.1", "44.0", libraryProblem, null, cm, null),
                Stream.concat(Stream.of(nic("mlx5_0", port)), others.stream()).toList(),
                memlock,
                List.of(new Host.Jdk("25", "/opt/jdk", true)),
                cpus);
        Attempt attempt = new Attempt(
                opened,
                peer.isEmpty() ? null : "node2:18516",
                peer,
                problems.isEmpty() ? "RC in RTS" : null,
                problems,
                List.of(new Attempt.Benchmark("PostSend.post", 6, runnable, List.of())));
        return new DoctorReport(
                host, choice, attempt, new MemlockNeed("standard", "MrRegistration", 100 * MIB, 9 * MIB));
    }

    /** The findings that are not ok must be these, each given as a pattern of level, topic, text and fix. */
    private void finds(boolean canRun, String... patterns) throws IOException {
        DoctorReport report = report();
        List<String> found = new ArrayList<>();
        for (JsonNode finding : new ObjectMapper().readTree(report.json()).path("findings")) {
            if (!finding.path("level").asText().equals("ok")) {
                assertThat(report.table())
                        .contains("fix: " + finding.path("fix").asText());
                found.add(Stream.of("level", "topic", "text", "fix")
                        .map(key -> finding.path(key).textValue())
                        .collect(Collectors.joining(" / ")));
            }
        }
        assertThat(found)
                .zipSatisfy(
                        List.of(patterns), (line, pattern) -> assertThat(line).containsPattern(pattern));
        assertThat(report.canRun()).isEqualTo(canRun);
    }

    @Test
    void aSoundHostHasNothingToFix() throws IOException {
        finds(true);
        assertThat(report().table())
                .contains("* GID 3  ::ffff:192.0.2.1  ROCE_V2  eth0", "no atomics", "its CPUs 8,9", "6 of 6");
    }

    @Test
    void anotherPlatform() throws IOException {
        platformProblem = "this is Linux on aarch64";
        nothingOpens(platformProblem);
        finds(false, "error / platform / .*aarch64 / measure on x86-64");
    }

    @Test
    void withoutLibibverbsTheProviderIsNotBlamed() throws IOException {
        libraryProblem = "cannot load libibverbs.so.1; install rdma-core (Debian: libibverbs1)";
        listed = false;
        nothingOpens(libraryProblem);
        finds(false, "error / library / cannot load libibverbs.so.1 / install rdma-core");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            GRANTED | false | error / provider / .*mlx5_core / .*ibverbs-providers
            DENIED  | true  | error / access / .*uverbs0, which this user may not.* / join the group
            MISSING | false | error / access / .*does not exist / .*container
                    | false | error / access / .*does not offer.* / .*modprobe ib_uverbs
            """)
    void theBrokenLinkOfTheChainIsNamed(Host.@Nullable FileAccess file, boolean hasProvider, String finding)
            throws IOException {
        access = file;
        listed = hasProvider;
        nothingOpens("no luck");
        finds(false, finding);
    }

    @ParameterizedTest
    @CsvSource({"DOWN, Ethernet, ip link set", "DOWN, InfiniBand, cable", "INIT, InfiniBand, subnet manager"})
    void aPortThatIsNotActive(String state, String layer, String fix) throws IOException {
        port = port(state, layer, ROUTED);
        nothingOpens("no luck");
        finds(false, "error / port / mlx5_0 port 1 is " + state + " / .*" + fix);
    }

    @Test
    void aSpareDeviceThatIsDownOnlyWarns() throws IOException {
        others.add(nic("mlx5_1", port("DOWN", "Ethernet", ROUTED)));
        finds(true, "warning / port / mlx5_1");
        choice = new DeviceChoice("mlx5_9", null, null);
        nothingOpens("no device is named 'mlx5_9'; choose from: mlx5_0");
        finds(false, "warning / port / mlx5_1", "error / device / .*'mlx5_9' / choose from");
    }

    @Test
    void theBuiltInDeviceNeedsOnlyATemporaryFolder() throws IOException {
        Host.Attachment none = new Host.Attachment("", null, null, List.of());
        others.add(new Host.Nic("builtin", "builtin", none, true, "no luck", Map.of(), List.of()));
        finds(true, "warning / device / the built-in device does not open: no luck / .*-Djava.io.tmpdir=DIR$");
    }

    @Test
    void aLinkLocalGid() throws IOException {
        port = port("ACTIVE", "Ethernet", new Host.Slot(0, "fe80::1", "ROCE_V2", true, null));
        finds(true, "warning / gid / .*no router forwards / .*routed address");
        choice = new DeviceChoice(null, null, 0);
        finds(true, "warning / gid / .* / leave out --gid-index");
    }

    @Test
    void theMemlockFixDependsOnTheHardLimit() throws IOException {
        memlock = new LockLimit(65536, 200 * MIB, false);
        finds(true, "warning / memlock / .*needs about 100 MiB.*limit is 64 KiB / run `ulimit -l 204800`");
        memlock = new LockLimit(65536, 8 * MIB, false);
        finds(true, "warning / memlock / .* / .*limits.conf.*Slurm");
        memlock = new LockLimit(65536, 65536, true);
        finds(true);
    }

    @Test
    void oneSlowCoreOnTheWrongNode() throws IOException {
        cpus = new Host.Processors(List.of(0), 1, Set.of("powersave"));
        finds(
                true,
                "warning / governor / .*powersave.* / .*cpupower",
                "warning / cpus / ",
                "warning / numa / .* / .*8,9,10.*--cpunodebind=1");
    }

    @Test
    void endsThatDiffer() throws IOException {
        peer.putAll(
                Map.of("host", "node2\u001b[2J", "device.portMtu", "1024", "memlock", "65536", "governor", "ondemand"));
        finds(
                true,
                "warning / peer / .*MTUs differ: 4096 here, 1024 there",
                "warning / memlock / the peer needs about 9 MiB, and its limit is 64 KiB",
                "warning / governor / the peer's");
        assertThat(report().table()).doesNotContain("\u001b");
    }

    @Test
    void aFailedRoundTripKeepsItsCauseWhole() throws IOException {
        problems.put(Attempt.Step.PATH, "ibv_reg_mr failed with ENOMEM (8192 bytes; it is locked)");
        finds(false, "error / path / .*; it is locked\\) / raise the memlock limit");
    }

    @Test
    void skippedRowsWarnUntilNoneIsLeft() throws IOException {
        runnable = 5;
        finds(true, "warning / benchmarks / 5 of");
        runnable = 0;
        finds(false, "error / benchmarks / 0 of");
    }
}
