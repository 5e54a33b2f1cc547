package dev.verbsbench.bench.launcher.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.verbsbench.bench.binding.Bindings;
import dev.verbsbench.bench.launcher.plan.Selection;
import dev.verbsbench.bench.launcher.plan.Suite;
import dev.verbsbench.bench.launcher.run.Build;
import dev.verbsbench.results.BadInputException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

class HelpTest {
    /** Where an example starts the jar itself, perhaps inside a substitution. */
    private static final Pattern START = Pattern.compile("(?:benchmarks\\.jar|scripts/bench)([^)]*)");

    private static final Pattern WORD = Pattern.compile("'([^']*)'|\\S+");

    static Stream<String> commands() {
        return paths(Main.commands(), "");
    }

    private static Stream<String> paths(CommandLine line, String path) {
        return Stream.concat(
                Stream.of(path),
                line.getSubcommands().entrySet().stream()
                        .flatMap(sub -> paths(sub.getValue(), (path + " " + sub.getKey()).strip())));
    }

    private static String[] words(String text) {
        return WORD.matcher(text)
                .results()
                .map(word -> Objects.requireNonNullElse(word.group(1), word.group()))
                .toArray(String[]::new);
    }

    private static String print(String arguments) {
        StringWriter out = new StringWriter();
        CommandLine line = Main.commands().setOut(new PrintWriter(out, true));
        assertThat(line.execute(Main.ours(line, words(arguments)))).isZero();
        return out.toString();
    }

    /** Parses as the jar does, and returns the command that the words reach. */
    private static String parse(String example) {
        Matcher start = START.matcher(example);
        CommandLine line = Main.commands();
        List<CommandLine> reached = line.parseArgs(Main.ours(line, words(start.find() ? start.group(1) : example)))
                .asCommandLineList();
        assertThat(Selection.of(
                        line.<RunCommand>getCommand().jmhArguments(), Suite.STANDARD, false, Bindings.bundled()))
                .isNotEmpty();
        return reached.stream().skip(1).map(CommandLine::getCommandName).collect(Collectors.joining(" "));
    }

    @ParameterizedTest
    @MethodSource("commands")
    void itsHelpHasExamplesThatParseAsPrinted(String command) {
        String[] parts = print(command + " --help").split("\nExamples?:\n", -1);
        assertThat(parts).hasSize(2);
        List<String> examples =
                parts[1].lines().filter(line -> line.startsWith("  ")).toList();
        assertThat(examples.stream().map(HelpTest::parse)).contains(command);
    }

    @ParameterizedTest
    @MethodSource("commands")
    void itTellsTheVersion(String command) {
        assertThat(print(command + " --version").strip()).isEqualTo(Build.tool());
    }

    @ParameterizedTest
    @ValueSource(strings = {"doctor --pear x", "java -jar benchmarks.jar PostSend -p sise=1", "scripts/bench --sweet"})
    void aStaleExampleWouldBeNoticed(String example) {
        assertThatThrownBy(() -> parse(example))
                .isInstanceOfAny(CommandLine.ParameterException.class, BadInputException.class);
    }
}
