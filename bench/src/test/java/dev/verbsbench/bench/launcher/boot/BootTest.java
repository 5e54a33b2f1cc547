package dev.verbsbench.bench.launcher.boot;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BootTest {
    @TempDir
    Path user;

    private Path install(String name, String version) throws IOException {
        Path home = Files.createDirectories(user.toRealPath().resolve(".jdks").resolve(name));
        Files.writeString(home.resolve("release"), "JAVA_VERSION=\"" + version + "\"\n");
        Path java = Files.createDirectory(home.resolve("bin")).resolve("java");
        Files.writeString(java, "#!/bin/sh\nprintf '%s\\n' \"$@\" >\"$0.arguments\"\nexit 7\n");
        assertThat(java.toFile().setExecutable(true)).isTrue();
        return home;
    }

    @Test
    void supportedJdksAreListedOldestFirst() throws IOException {
        Path newer = install("a", "100.0.1");
        Path older = install("b", "22");
        Path oldest = install("c", "17.0.4");
        install("e", "16.0.2");
        install("d", "1.8.0_402");
        String real = System.setProperty("user.home", user.toString());
        try {
            assertThat(InstalledJdks.from(InstalledJdks.OLDEST_FOR_FORKS))
                    .filteredOn(home -> home.startsWith(newer.getParent()))
                    .containsExactly(oldest, older, newer);
            assertThat(InstalledJdks.from(InstalledJdks.OLDEST_FOR_LAUNCHER))
                    .filteredOn(home -> home.startsWith(newer.getParent()))
                    .containsExactly(older, newer);
        } finally {
            System.setProperty("user.home", real);
        }
    }

    @Test
    void theNewestJdkGetsTheArgumentsAndGivesTheStatus() throws Exception {
        List<Path> homes = List.of(install("a", "22"), install("b", "25"));
        assertThat(Boot.elsewhere(17, homes, new String[] {"--label", "two words"}))
                .isEqualTo(7);
        assertThat(Files.readAllLines(homes.getLast().resolve("bin/java.arguments")))
                .contains("-Dverbsbench.rerun=true", "-jar")
                .endsWith("--label", "two words");
        assertThat(homes.getFirst().resolve("bin/java.arguments")).doesNotExist();
    }

    @Test
    void withoutAJdkThatStartsItIsBadUsage() throws Exception {
        assertThat(Boot.elsewhere(17, List.of(), new String[0])).isEqualTo(2);
        assertThat(Boot.elsewhere(17, List.of(user), new String[0])).isEqualTo(2);
    }
}
