package dev.verbsbench.bench.launcher.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.verbsbench.bench.host.Cpus;
import dev.verbsbench.bindings.Verbs;
import dev.verbsbench.fixtures.Adapter;
import dev.verbsbench.fixtures.DeviceChoice;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HostSurveyTest {
    private static final String NIC = "sys/class/infiniband/mlx5_7/";

    @TempDir
    Path root;

    private void write(String file, String text) throws IOException {
        Path path = root.resolve(file);
        Files.createDirectories(Objects.requireNonNull(path.getParent()));
        Files.writeString(path, text + "\n");
    }

    private Host survey(Supplier<Verbs> library) throws IOException {
        write(NIC + "ports/1/state", "2: INIT");
        write(NIC + "ports/1/phys_state", "5: LinkUp");
        write(NIC + "ports/1/link_layer", "InfiniBand");
        write(NIC + "device/numa_node", "1");
        write(NIC + "device/local_cpulist", "8-9");
        write("sys/class/infiniband_verbs/uverbs3/ibdev", "mlx5_7");
        write("sys/devices/system/cpu/cpu" + Cpus.allowed().getFirst() + "/cpufreq/scaling_governor", "powersave");
        Files.createSymbolicLink(root.resolve(NIC + "device/driver"), Path.of("../drivers/mlx5_core"));
        return new HostSurvey(root, new DeviceChoice(null, null, null), null).host(library);
    }

    @Test
    void withoutLibibverbsTheKernelStillTellsOfTheDevice() throws IOException {
        Host host = survey(() -> Verbs.load(root.resolve("absent.so")));
        assertThat(host.software().libibverbsProblem()).contains("cannot load");
        assertThat(host.cpus().governors()).containsExactly("powersave");
        Host.Nic nic = host.devices().getFirst();
        Host.DeviceFile file = new Host.DeviceFile(root + "/dev/infiniband/uverbs3", Host.FileAccess.MISSING);
        assertThat(nic.attachment()).isEqualTo(new Host.Attachment("mlx5_core", file, 1, List.of(8, 9)));
        assertThat(nic.ports())
                .map(port -> port.state() + " " + port.physicalState() + " " + port.linkLayer())
                .containsExactly("INIT LinkUp InfiniBand");
    }

    @Test
    void aLibraryThatDoesNotListTheDeviceLacksItsProvider() throws IOException {
        write("dev/infiniband/uverbs3", "");
        Host host = survey(() -> Verbs.load(Adapter.builtinLibrary()));
        assertThat(host.software().libibverbsProblem()).isNull();
        Host.Nic nic = host.devices().getFirst();
        assertThat(nic.listed()).isFalse();
        assertThat(Objects.requireNonNull(nic.attachment().file()).access()).isEqualTo(Host.FileAccess.GRANTED);
    }
}
