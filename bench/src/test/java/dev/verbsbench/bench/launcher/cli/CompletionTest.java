package dev.verbsbench.bench.launcher.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CompletionTest {
    /** Calls the function that is registered for the first word's name, as bash does on a tab. */
    private static final String TAB = """
            source "$1"
            COMP_LINE=$2
            read -ra COMP_WORDS <<<"$COMP_LINE"
            COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
            [[ $(complete -p "${COMP_WORDS[0]##*/}") =~ -F\\ ([^ ]+) ]] || exit 1
            "${BASH_REMATCH[1]}"
            echo "${COMPREPLY[*]}"
            """;

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            completion    | scripts/bench doc               | doctor
            completion    | verbsbench --baseline-j         | --baseline-jdk
            completion vb | vb doctor --gi                  | --gid-index
            completion vb | vb doctor --format j            | json
            completion vb | vb mirror serve --push          | --push-every
            """)
    void bashCompletesAWord(String command, String typed, String completed) throws Exception {
        StringWriter script = new StringWriter();
        assertThat(Main.commands().setOut(new PrintWriter(script)).execute(command.split(" ", -1)))
                .isZero();
        Path file = Files.writeString(folder.resolve("completion"), script.toString());
        Path out = folder.resolve("out");
        Process bash = new ProcessBuilder("bash", "--norc", "-c", TAB, "bash", file.toString(), typed)
                .redirectErrorStream(true)
                .redirectOutput(out.toFile())
                .start();
        try {
            assertThat(bash.waitFor(60, TimeUnit.SECONDS)).isTrue();
        } finally {
            bash.destroyForcibly();
        }
        // Outside a real tab, bash complains of compopt first.
        assertThat(Files.readAllLines(out)).last().isEqualTo(completed);
    }

    @Test
    void aNameNeverBecomesShellCode() {
        StringWriter script = new StringWriter();
        assertThat(Main.commands().setOut(new PrintWriter(script)).execute("completion", "vb; date"))
                .isEqualTo(2);
        assertThat(script.toString()).isEmpty();
    }
}
