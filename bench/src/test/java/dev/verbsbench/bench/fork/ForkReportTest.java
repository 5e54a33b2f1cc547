package dev.verbsbench.bench.fork;

import static org.assertj.core.api.Assertions.assertThat;

import dev.verbsbench.bench.binding.Binding;
import dev.verbsbench.fixtures.DeviceChoice;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ForkReportTest {
    @Test
    void theLauncherHearsEveryThread(@TempDir Path folder) {
        ForkSettings settings =
                new ForkSettings(folder, DeviceChoice.builtin(), null, List.of(), Vectors.DEFAULT, false);
        Workload first = thread(settings, 0, trial -> {
            trial.note("mtu", 4096);
            trial.note("route", "a");
            trial.warn("of both");
            trial.warn("of the first");
            trial.countEmptyPolls(100, 1024);
            trial.noteClockProbe(100);
        });
        Workload second = thread(settings, 1, trial -> {
            trial.note("mtu", 4096);
            trial.note("route", "b");
            trial.warn("of both");
            trial.warn("of the second");
            trial.noteClockProbe(120);
        });

        Workload.leaveReport(List.of(second, first));

        ForkReport report = settings.report();
        assertThat(report.facts()).isEqualTo(Map.of("mtu", "4096", "route", "a; b"));
        assertThat(report.warnings())
                .hasSize(4)
                .contains("of both", "of the first", "of the second")
                .anyMatch(warning -> warning.contains("still arriving"));
        assertThat(report.clockProbe()).isEqualTo(110);
    }

    private static Workload thread(ForkSettings settings, int number, Consumer<Trial> work) {
        Workload workload = new Workload() {
            @Override
            protected Function<Binding, Invocation> build(Trial on) {
                work.accept(on);
                return _ -> new Invocation(Invocation.NOTHING, Invocation.NOTHING, Invocation.NOTHING);
            }
        };
        workload.open(settings, new ThreadRole("", Map.of("binding", "ffm"), 8, number, 2));
        return workload;
    }
}
