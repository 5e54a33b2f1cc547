package dev.verbsbench.bench.launcher.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BindingProofsTest {
    private static final String NEEDS_CORE = "\0libjni.so\0libcore.so.1\0";

    @TempDir
    private Path folder;

    @Test
    void twoBuildsOfALibraryThatAnotherNeedsCannotShareAProcess() throws IOException {
        assertThat(BindingProofs.commonDependency(jar("a", NEEDS_CORE, "old"), jar("b", NEEDS_CORE, "new")))
                .contains("libcore.so.1");
    }

    @Test
    void theSameBuildOfItCan() throws IOException {
        assertThat(BindingProofs.commonDependency(jar("a", NEEDS_CORE, "old"), jar("b", NEEDS_CORE + "x", "old")))
                .isEmpty();
    }

    @Test
    void soCanLibrariesThatNameOnlyThemselves() throws IOException {
        assertThat(BindingProofs.commonDependency(jar("a", "\0libjni.so\0", "old"), jar("b", "\0libjni.so\0x", "new")))
                .isEmpty();
    }

    private Path jar(String name, String jni, String core) throws IOException {
        Path jar = folder.resolve(name + ".jar");
        try (FileSystem zip = FileSystems.newFileSystem(jar, Map.of("create", "true"))) {
            Files.writeString(zip.getPath("libjni.so"), jni);
            Files.writeString(zip.getPath("libcore.so.1"), core);
        }
        return jar;
    }
}
