package dev.verbsbench.bench.tools.mirror;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.verbsbench.results.BadInputException;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class MirrorCommandTest {
    private static void refuses(String arguments, String advice) {
        CommandLine line = new CommandLine(new MirrorCommand()).setCaseInsensitiveEnumValuesAllowed(true);
        Callable<?> command = line.parseArgs(arguments.split(" ", -1))
                .asCommandLineList()
                .getLast()
                .getCommand();
        assertThatThrownBy(command::call).isInstanceOf(BadInputException.class).hasMessageContaining(advice);
    }

    @Test
    void optionsThatCannotApplyAreRefusedBeforeAnythingStarts() {
        refuses("--size 0", "--size cannot be 0");
        refuses("--size 1073741824 --ring 2", "too large");
        refuses("--time NaN", "--time takes");
        refuses("--offset 8", "needs --sync range");
        refuses("--push-every 5", "needs a ring");
        refuses("--watch --size 1,2", "one size");
        refuses("--save .", "a new file");
        refuses("--cm 127.0.0.1 --device builtin", "the address chooses");
        refuses("--cm 127.0.0.1 --sl 1", "cannot apply --sl");
        refuses("--device builtin --pkey-index 1", "no P_Key at index 1");
        refuses("--cm 127.0.0.1 --ring 4", "mirror serve");
        refuses("--cm 127.0.0.1 --size 4", "go together");
        refuses("serve --port 65536", "--port cannot be");
    }
}
