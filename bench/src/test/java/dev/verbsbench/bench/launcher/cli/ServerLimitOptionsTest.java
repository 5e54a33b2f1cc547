package dev.verbsbench.bench.launcher.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.verbsbench.fixtures.ServerLimits;
import dev.verbsbench.results.BadInputException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class ServerLimitOptionsTest {
    private static ServerLimits parse(String... arguments) {
        return CommandLine.populateCommand(new ServerLimitOptions(), arguments).limits();
    }

    @ParameterizedTest
    @CsvSource({"1048577, 1048577", "2048k, 2097152", "512M, 536870912", "4GiB, 4294967296", "1T, 1099511627776"})
    void memoryHasBinaryUnits(String text, long bytes) {
        assertThat(parse("--max-memory", text).memory()).isEqualTo(bytes);
    }

    @ParameterizedTest
    @CsvSource({
        "--max-memory, 512",
        "--max-memory, 1.5G",
        "--max-memory, 999999999999999T",
        "--max-qps, 1",
        "--max-threads, 0",
        "--max-threads, 513"
    })
    void aLimitThatCannotBeMeantIsRefused(String option, String value) {
        assertThatThrownBy(() -> parse(option, value))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll(option, value, "give");
    }

    @Test
    void theHelpStatesTheDefaults() {
        assertThat(parse()).isEqualTo(ServerLimits.defaults());
        assertThat(new CommandLine(new ServerCommand()).getUsageMessage().replaceAll("\\s+", " "))
                .contains("half the host's", "(default: 16384)", "(default: 512)");
    }
}
