package dev.verbsbench.bench.binding;

import dev.verbsbench.fixtures.FixtureException;
import dev.verbsbench.spi.VerbsBinding;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;

/**
 * A user's binding, as far as it can be known without running its code.
 *
 * @param label the value of the {@code binding} parameter
 * @param path its jar
 * @param sha256 the jar's checksum when the run began
 * @param verbs those that it implements
 * @param oldestJdk the feature release that it was compiled for, or 17 if that is older
 */
public record BindingJar(String label, Path path, String sha256, List<Verb> verbs, int oldestJdk) {
    public static String checksum(Path jar) {
        try (InputStream file = Files.newInputStream(jar);
                DigestInputStream in = new DigestInputStream(file, MessageDigest.getInstance("SHA-256"))) {
            in.transferTo(OutputStream.nullOutputStream());
            return HexFormat.of().formatHex(in.getMessageDigest().digest());
        } catch (IOException | NoSuchAlgorithmException e) {
            throw new FixtureException("cannot read " + jar + ": " + e, e);
        }
    }

    /** Runs the user's code. Its native libraries are unpacked into {@code folder}. */
    public VerbsBinding load(Path folder) {
        if (!checksum(path).equals(sha256)) {
            throw new FixtureException(
                    path + " has changed since the run began; start a new run, on a copy if you go on building");
        }
        return BindingJarLoader.load(path, folder);
    }
}
