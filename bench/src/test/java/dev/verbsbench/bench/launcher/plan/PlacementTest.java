package dev.verbsbench.bench.launcher.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.verbsbench.bench.host.Cpus;
import dev.verbsbench.fixtures.FixtureException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlacementTest {
    private static final String DEVICE = "builtin";

    private final List<Integer> cores = Cpus.separateCores(Cpus.allowed());

    @Test
    void theBenchmarkAndItsPeerGetACoreEachOrNeitherIsPinned() {
        assertThat(Placement.of(null, null, DEVICE, 1, true))
                .isEqualTo(
                        cores.size() < 2
                                ? new Placement(List.of(), List.of())
                                : new Placement(cores.subList(0, 1), cores.subList(1, 2)));
        assertThat(Placement.of(null, null, DEVICE, cores.size(), true)).isEqualTo(new Placement(List.of(), List.of()));
    }

    @Test
    void withoutAPeerOfItsOwnTheBenchmarkMayTakeEveryCore() {
        assertThat(Placement.of(null, null, DEVICE, cores.size(), false)).isEqualTo(new Placement(cores, List.of()));
    }

    @Test
    void aChosenCpuIsKeptAndNotGivenToTheOtherSide() {
        int cpu = cores.getFirst();
        Placement ours = Placement.of(String.valueOf(cpu), null, DEVICE, 1, true);
        assertThat(ours.benchmark()).containsExactly(cpu);
        assertThat(ours.peer()).doesNotContain(cpu);
        Placement theirs = Placement.of(null, String.valueOf(cpu), DEVICE, 1, true);
        assertThat(theirs.peer()).containsExactly(cpu);
        assertThat(theirs.benchmark()).doesNotContain(cpu);
    }

    @Test
    void noneLeavesBothUnpinned() {
        assertThat(Placement.of("none", null, DEVICE, 1, true)).isEqualTo(new Placement(List.of(), List.of()));
    }

    @Test
    void aServerAvoidsTheCoreOfAClientOnItsHost() {
        assertThat(Placement.ofServer(null, DEVICE))
                .doesNotContain(
                        Placement.of(null, null, DEVICE, 1, false).benchmark().getFirst());
    }

    @ParameterizedTest
    @CsvSource({"8191, choose from", "3-1, not a list of CPUs", "first, not a list of CPUs", "'', not a list of CPUs"})
    void aWrongListIsRefused(String list, String message) {
        assertThatThrownBy(() -> Placement.of(list, null, DEVICE, 1, true))
                .isInstanceOf(FixtureException.class)
                .hasMessageContaining(message);
    }
}
