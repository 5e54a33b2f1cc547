package dev.verbsbench.bench.launcher.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.verbsbench.bench.launcher.plan.JmhArguments;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;
import picocli.CommandLine.ParseResult;

class RecordedCommandTest {
    @ParameterizedTest
    @CsvSource({
        "--out=relative, -f=1, false",
        "--comp-vector-file=/absolute, -o=/absolute, false",
        "--jdk=all, -f=1, false",
        "--comp-vector-file=relative, -f=1, true",
        "--jdk=new=src, -f=1, true",
        "--seed=1, -rff=relative, true"
    })
    void theWorkingDirectoryIsRecordedOnlyIfAnArgumentDependsOnIt(String option, String jmh, boolean recorded) {
        RunOptions options = new RunOptions();
        ParseResult parsed = new CommandLine(options).parseArgs(option);

        RecordedCommand command = RecordedCommand.of(parsed, options, JmhArguments.parse(List.of(jmh)), List.of(jmh));

        assertThat(command.options()).containsExactly(option);
        assertThat(command.directory()).isEqualTo(recorded ? System.getProperty("user.dir") : "");
    }
}
