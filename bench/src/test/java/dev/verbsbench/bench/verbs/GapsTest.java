package dev.verbsbench.bench.verbs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.verbsbench.bench.fork.Reported;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GapsTest {
    private final List<String> warnings = new ArrayList<>();

    private static MemorySegment stamps(long... ticks) {
        return MemorySegment.ofArray(ticks);
    }

    @Property(seed = "1", tries = 300)
    void aGapIsTheSameWhereverTheCounterWraps(
            @ForAll long start, @ForAll @IntRange(min = 32, max = 64) int bits, @ForAll @IntRange int gap) {
        long mask = -1L >>> (64 - bits);
        assertThat(Gaps.between(start & mask, (start + gap) & mask, mask)).isEqualTo(gap);
    }

    @Test
    void gapsAreThoseWithinBurstsInTicksAndNanoseconds() {
        Gaps gaps = new Gaps(0xffff, 250_000, warnings::add);
        gaps.addBurst(stamps(0xfff0, 0xfffa, 0x000e));
        gaps.addBurst(stamps(5000, 5060));
        assertThat(Reported.by(gaps::report))
                .isEqualTo(Map.of(
                        "gap.min.ticks",
                        10.0,
                        "gap.mean.ticks",
                        30.0,
                        "gap.max.ticks",
                        60.0,
                        "gap.min",
                        40.0,
                        "gap.mean",
                        120.0,
                        "gap.max",
                        240.0));
    }

    @Test
    void whatIsUnknownIsNotReported() {
        Gaps gaps = new Gaps(0x1ffff, 0, warnings::add);
        gaps.addBurst(stamps(1, 2));
        assertThat(Reported.by(gaps::report)).containsOnlyKeys("gap.min.ticks", "gap.mean.ticks", "gap.max.ticks");
        gaps.reset();
        gaps.addBurst(stamps(7));
        assertThat(Reported.by(gaps::report)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(longs = {0x1ffff, Long.MAX_VALUE, -1})
    void aStepBackCostsTheGapsButNotTheRow(long mask) {
        Gaps gaps = new Gaps(mask, 1, warnings::add);
        gaps.addBurst(stamps(90, 100, 99, 98));
        assertThat(Reported.by(gaps::report)).isEmpty();
        gaps.reset();
        gaps.addBurst(stamps(1, 2));
        assertThat(Reported.by(gaps::report)).isEmpty();
        assertThat(warnings).singleElement().asString().contains("went backwards");
    }
}
