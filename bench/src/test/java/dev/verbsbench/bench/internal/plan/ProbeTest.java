package dev.verbsbench.bench.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.verbsbench.fixtures.internal.device.Adapter;
import dev.verbsbench.fixtures.internal.device.DeviceChoice;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProbeTest {
    private final Adapter adapter = Adapter.open(DeviceChoice.builtin());

    @AfterEach
    void close() {
        adapter.close();
    }

    private Probe probe(int maxDepth, @Nullable Integer wantedOps) {
        return new Probe(adapter, null, maxDepth, 1, wantedOps, Optional.empty());
    }

    private static Row row(String arguments) {
        return Selection.of(List.of(arguments.split(" ")), Suite.QUICK, false).getFirst();
    }

    @ParameterizedTest
    @CsvSource({
        "32768, , 1, 1024",
        "32768, , 10, 1020",
        "1024, , 1, 1023",
        "128, , 16, 112",
        "32768, 8, 4, 8",
        "128, 4096, 1, 127"
    })
    void anInvocationHoldsWholeBatchesAndFitsTheQueues(int maxDepth, @Nullable Integer wanted, int batch, int ops) {
        assertThat(probe(maxDepth, wanted).fit(row("PostSend -p batch=" + batch)))
                .isEqualTo(new Fit.Runs(ops));
    }

    @ParameterizedTest
    @CsvSource({
        "PostPoll -p batch=128, cannot exceed the 127 operations",
        "InlineSend -p size=513, builtin grants at most 512 inline bytes",
        "PostSend -p size=1073741825, a message is at most",
        "MrRegistration -p binding=ffm-critical, never be a critical call",
        "MrRegistration -p size=0, cannot be empty",
        "MrRegistration -p size=999999999999999, half of the available memory"
    })
    void whatCannotRunIsSkippedWithItsReason(String arguments, String reason) {
        assertThat(probe(128, null).fit(row(arguments)))
                .isInstanceOfSatisfying(
                        Fit.Skipped.class,
                        skipped -> assertThat(skipped.reason()).contains(reason));
    }

    @Test
    void theLargestInlineSizeStillRuns() {
        assertThat(probe(128, null).fit(row("InlineSend -p size=512"))).isEqualTo(new Fit.Runs(127));
    }

    @Test
    void withoutTheBundledCOnlyItsOwnRowsAreSkipped() {
        Probe probe = new Probe(adapter, null, 128, 1, null, Optional.of("no C"));
        List<Row> rows = Selection.of(List.of("PostPoll|NativeCall", "-p", "batch=1"), Suite.STANDARD, false);
        assertThat(rows).hasSize(12);
        assertThat(rows)
                .filteredOn(row -> !probe.fit(row).equals(new Fit.Skipped("no C")))
                .extracting(row -> row.family() + " " + row.binding())
                .containsExactly("PostPoll jextract", "PostPoll ffm", "PostPoll ffm-critical");
    }
}
