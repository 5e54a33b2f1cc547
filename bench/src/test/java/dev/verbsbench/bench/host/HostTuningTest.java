package dev.verbsbench.bench.host;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HostTuningTest {
    private static final List<Integer> ALL = List.of(0, 1, 8, 9);

    @TempDir
    Path root;

    private void write(String file, String text) throws IOException {
        Path path = root.resolve(file);
        Files.createDirectories(Objects.requireNonNull(path.getParent()));
        Files.writeString(path, text + "\n");
    }

    @Test
    void hugePagesAndTheDriversVariablesAreRecorded() throws IOException {
        assertThat(HostFacts.tuning(root, Map.of("HOME", "/"))).isEqualTo(Map.of("mlx5Variables", "none"));

        write("sys/kernel/mm/transparent_hugepage/enabled", "always [madvise] never");
        assertThat(HostFacts.tuning(root, Map.of("MLX5_SINGLE_THREADED", "1", "MLX5_SHUT_UP_BF", "0", "TOKEN", "x")))
                .isEqualTo(Map.of(
                        "transparentHugePages",
                        "madvise",
                        "mlx5Variables",
                        "MLX5_SHUT_UP_BF=0 MLX5_SINGLE_THREADED=1"));
    }

    @Test
    void leavingTheDevicesNodeIsRecordedAndSaid() throws IOException {
        write("sys/class/infiniband/mlx5_0/device/local_cpulist", "8-9");
        DeviceCpus cpus = DeviceCpus.of(root, "mlx5_0");

        assertThat(cpus.preferred(ALL)).containsExactly(8, 9);
        Map<String, String> near = cpus.facts(List.of(9), ALL);
        assertThat(near).isEqualTo(Map.of("pinnedTo", "9", "onDeviceNode", "true"));
        assertThat(DeviceCpus.warning("the peer", near)).isEmpty();

        List<Integer> elsewhere = List.of(0, 1);
        Map<String, String> far = cpus.facts(cpus.preferred(elsewhere), elsewhere);
        assertThat(far).containsEntry("onDeviceNode", "false");
        assertThat(DeviceCpus.warning("the peer", far).orElseThrow()).contains("the peer runs on CPUs 0", "NUMA node");
        assertThat(DeviceCpus.warning("the peer", cpus.facts(List.of(), ALL)).orElseThrow())
                .contains("not pinned");
        assertThat(cpus.facts(List.of(), List.of(8))).containsEntry("onDeviceNode", "true");
    }

    @Test
    void aDeviceOnNoBusHasNoNodeToLeave() {
        assertThat(DeviceCpus.of(root, "builtin").facts(List.of(), ALL)).containsOnlyKeys("pinnedTo");
    }
}
