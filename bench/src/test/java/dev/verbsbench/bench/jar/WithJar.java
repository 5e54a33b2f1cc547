package dev.verbsbench.bench.jar;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test its own copy of the jar, and ends whatever the test left running. */
abstract class WithJar {
    Jar jar;

    @BeforeEach
    final void copyJar(@TempDir Path folder) throws IOException {
        jar = new Jar(folder);
    }

    @AfterEach
    final void endProcesses() {
        jar.close();
    }
}
