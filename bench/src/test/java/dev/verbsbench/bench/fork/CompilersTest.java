package dev.verbsbench.bench.fork;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CompilersTest {
    @ParameterizedTest
    @CsvSource({
        "71 (C2 CompilerThre) R 1 2, true",
        "72 (C1 CompilerThre) R 1 2, true",
        "71 (C2 CompilerThre) S 1 2, false",
        "70 (java) R 1 2, false"
    })
    void onlyARunnableCompilerThreadCounts(String stat, boolean busy) {
        assertThat(Compilers.isBusyCompiler(stat)).isEqualTo(busy);
    }
}
