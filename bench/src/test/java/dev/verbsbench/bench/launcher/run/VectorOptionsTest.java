package dev.verbsbench.bench.launcher.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.verbsbench.bench.fork.Vectors;
import dev.verbsbench.results.BadInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class VectorOptionsTest {
    @TempDir
    Path folder;

    private Vectors fromFile(byte[] content, @Nullable String label) throws IOException {
        VectorOptions options = new VectorOptions();
        options.file = Files.write(folder.resolve("vectors"), content);
        return options.vectors(label);
    }

    @Test
    void aListServesBothHostsInTheOrderWritten() {
        VectorOptions options = new VectorOptions();
        options.list = "11,3-5,3";

        assertThat(options.vectors(null)).isEqualTo(new Vectors(List.of(11, 3, 4, 5, 3), List.of(11, 3, 4, 5, 3)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void eachHostTakesTheFirstLineOfItsRoleOrTheLabel(String charset) throws IOException {
        byte[] file = "\uFEFF# near the NIC\r\n\r\nServer\t7\r\nrun 2  3-4\r\nclient 1\r\nclient 2".getBytes(charset);

        assertThat(fromFile(file, null)).isEqualTo(new Vectors(List.of(1), List.of(7)));
        assertThat(fromFile(file, "run 2")).isEqualTo(new Vectors(List.of(3, 4), List.of(7)));
        assertThat(fromFile(file, "run")).isEqualTo(new Vectors(List.of(1), List.of(7)));
    }

    @Test
    void aHostWithoutALineKeepsVectorZero() throws IOException {
        assertThat(fromFile("server 2".getBytes(UTF_8), null)).isEqualTo(new Vectors(List.of(0), List.of(2)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            ""              | has no line for this run
            clinet 1        | has no line for this run
            client          | line 1: write a name and then one list
            client 3-5, 7   | line 1: write a name and then one list
            client 3 4      | line 1: write a name and then one list
            client 5-3      | line 1: '5-3' is not a list of completion vectors
            other 1,,2      | line 1: '1,,2' is not a list
            """)
    void aSlipIsRefusedAndNeverRepaired(String content, String message) {
        assertThatThrownBy(() -> fromFile(content.getBytes(UTF_8), null))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
    }
}
