package dev.verbsbench.bench.launcher.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.zip.ZipFile;

/** Names this release, and tells its builds apart by what their jars hold, not by when they were made. */
public final class Build {
    static final String KEY = "build";

    private Build() {}

    public static String tool() {
        return "verbsbench "
                + Objects.requireNonNullElse(Build.class.getPackage().getImplementationVersion(), "(unpackaged)");
    }

    /** Empty for classes that are in no jar. */
    static Optional<String> ofThisJar() {
        try {
            return of(Path.of(Build.class
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI()));
        } catch (URISyntaxException e) {
            return Optional.empty();
        }
    }

    static Optional<String> of(Path jar) {
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            String content = zip.stream()
                    .filter(entry -> !entry.isDirectory())
                    .map(entry -> entry.getName() + " " + entry.getCrc())
                    .sorted()
                    .collect(Collectors.joining("\n"));
            return Optional.of(UUID.nameUUIDFromBytes(content.getBytes(UTF_8)).toString());
        } catch (IOException e) {
            return Optional.empty();
        }
    }
}
