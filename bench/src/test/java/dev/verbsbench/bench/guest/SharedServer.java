package dev.verbsbench.bench.guest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.verbsbench.bench.jar.Jar;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** The jar's server command on rxe0, one process for all tests. A test fails if the server dropped one of its clients. */
final class SharedServer implements BeforeEachCallback, AfterEachCallback {
    /** It ends with the guest. */
    private static Jar.Launch server;

    private int logged;

    /** Starts the server if no test has needed it yet. */
    static String address() throws IOException {
        if (server == null) {
            List<String> command =
                    new ArrayList<>(List.of(Jar.JDK.resolve("bin/java").toString()));
            command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
            command.addAll(List.of("-jar", System.getProperty("test.jar")));
            command.addAll(List.of("server --bind 127.0.0.1 --port 0 --device rxe0 --cpu none".split(" ")));
            Path out = GuestTestBase.results().resolve("server.txt");
            Path err = GuestTestBase.results().resolve("server.log");
            ProcessBuilder builder =
                    new ProcessBuilder(command).redirectOutput(out.toFile()).redirectError(err.toFile());
            server = new Jar.Launch(builder.start(), out, err);
        }
        return "127.0.0.1:" + server.port();
    }

    private static String log() {
        return server == null ? "" : server.err();
    }

    @Override
    public void beforeEach(ExtensionContext test) {
        logged = log().length();
    }

    @Override
    public void afterEach(ExtensionContext test) {
        assertThat(log().substring(logged)).as("the server's log").doesNotContain("Dropped");
    }
}
