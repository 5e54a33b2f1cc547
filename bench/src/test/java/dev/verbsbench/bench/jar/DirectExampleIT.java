package dev.verbsbench.bench.jar;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Runs the manual's example of the direct data path as it stands there, with mlx5-sim in place of the NIC. */
class DirectExampleIT extends WithJar {
    private static final String PROGRAM = """
            import dev.verbsbench.bindings.*;
            import dev.verbsbench.fixtures.SimulatedNic;

            public class Example {
                public static void main(String[] args) throws Exception {
                    %s
                }
            }
            """;

    @Test
    void itsMessageArrives() throws IOException {
        Path manual = Path.of(System.getProperty("test.jar")).resolveSibling("../../docs/bindings.md");
        String example = Jar.read(manual).replaceFirst("(?s).*?## The direct data path.*?```java\n(.*?)```.*", "$1");
        String nic = "Verbs.system().open(\"mlx5_0\");";
        assertThat(example).contains(nic, "pollDirect");
        String simulated =
                "SimulatedNic.open(); AutoCloseable model = new SimulatedNic(device).workInBackground()::run;";
        Path source = Files.writeString(
                jar.folder.resolve("Example.java"), PROGRAM.formatted(example.replace(nic, simulated)));

        assertThat(jar.startProgram(source).exits(0).out()).matches("receive 7 got 6 bytes at tick [1-9]\\d*: hello\n");
    }
}
