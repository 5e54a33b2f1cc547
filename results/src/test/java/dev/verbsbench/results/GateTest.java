package dev.verbsbench.results;

import static dev.verbsbench.results.TestRuns.TIGHT;
import static dev.verbsbench.results.TestRuns.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.verbsbench.results.internal.cli.Cli;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GateTest {
    @Test
    void judgesAsCompareDoes(@TempDir Path dir) {
        Path base = TestRuns.file(dir.resolve("base.json"), row("a", TIGHT), row("gone", TIGHT));
        Path next = TestRuns.file(dir.resolve("new.json"), TestRuns.row("a", TestRuns.times(1.1, TIGHT)));
        GateResult result = Gate.standard().compare(base, next);
        assertThat(result.findings())
                .map(GateResult.Finding::benchmark, GateResult.Finding::verdict)
                .containsExactly(
                        tuple("org.example.Bench.a", Verdict.REGRESSED),
                        tuple("org.example.Bench.gone", Verdict.MISSING));
        assertThat(result.csv())
                .isEqualTo(Cli.run("compare", base, next, "--format", "csv").out());
        assertThat(result.markdown())
                .startsWith("### Benchmarks REGRESSED")
                .contains("| Bench.a | 100.0 | 110.0 | ns/op | +10.0% |");
        assertThat(result.passed()).isFalse();
        assertThat(Gate.standard()
                        .withThreshold(0.2)
                        .allowMissing()
                        .compare(base, next)
                        .passed())
                .isTrue();
        assertThat(Gate.standard()
                        .withThreshold(Pattern.compile("\\.a$"), 0.2)
                        .allowMissing()
                        .compare(base, next)
                        .passed())
                .isTrue();
        assertThat(Gate.standard().withThreshold(0.2).compare(base, next).exitStatus())
                .isEqualTo(3);
        assertThat(Gate.standard()
                        .withThreshold(0.1)
                        .allowMissing()
                        .strict()
                        .compare(base, next)
                        .outcome())
                .isEqualTo(Outcome.UNDECIDED);
        assertThatThrownBy(() -> Gate.standard()
                        .withThreshold(Pattern.compile("Nope"), 0.1)
                        .compare(base, next))
                .isInstanceOf(BadInputException.class);
        assertThat(Gate.standard().withMetrics("absent").compare(base, next).exitStatus())
                .isEqualTo(3);
    }
}
