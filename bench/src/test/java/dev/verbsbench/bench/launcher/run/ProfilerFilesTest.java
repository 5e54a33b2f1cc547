package dev.verbsbench.bench.launcher.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.verbsbench.bench.launcher.plan.Effort;
import dev.verbsbench.bench.launcher.plan.PlannedRow;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.runner.options.ProfilerConfig;
import org.openjdk.jmh.runner.options.TimeValue;

class ProfilerFilesTest {
    private static final PlannedRow ROW = new PlannedRow(
            "a.Post.send",
            Mode.AverageTime,
            new TreeMap<>(Map.of("binding", "c")),
            2,
            new Effort(1, 0, 0, TimeValue.NONE, 1, TimeValue.NONE));

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            jfr     | ''                                    | dir=RUN/profiles/FORK
            async   | output=flamegraph                     | output=flamegraph;dir=RUN/profiles/FORK
            org.openjdk.jmh.profile.AsyncProfiler | dir=RUN/mine | dir=RUN/mine/FORK
            perfasm | saveLog=true;savePerfBin=true         | saveLog=true;savePerfBin=true;savePerfBinTo=RUN/profiles/FORK;saveLogTo=RUN/profiles/FORK
            perfasm | savePerf=true;savePerfTo=RUN/mine     | savePerf=true;savePerfTo=RUN/mine/FORK
            perfasm | saveLog=true;saveLogToFile=RUN/my.log | saveLog=true;saveLogToFile=RUN/FORK/my.log
            perfasm | saveLog=false                         | saveLog=false
            gc      | churn=true                            | churn=true
            """)
    void eachForkOfEachRowWritesToAFolderOfItsOwn(String profiler, String given, String expected, @TempDir Path run) {
        ProfilerConfig config = new ProfilerConfig(profiler, given.replace("RUN", run.toString()));

        assertThat(new ProfilerFiles(run, run).options(config, ROW, "25", 3))
                .isEqualTo(expected.replace("FORK", "25/Post.send-threads-2-binding-c/fork-3")
                        .replace("RUN", run.toString()));
    }
}
