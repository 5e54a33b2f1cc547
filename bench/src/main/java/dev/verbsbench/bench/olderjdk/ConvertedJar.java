package dev.verbsbench.bench.olderjdk;

import dev.verbsbench.fixtures.FixtureException;
import java.io.BufferedOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** A jar with a copy for JDK 17 of each class on a class path that is too new for it. */
public final class ConvertedJar {
    private final ZipOutputStream out;
    private final Set<String> seen = new HashSet<>();

    private ConvertedJar(ZipOutputStream out) {
        this.out = out;
    }

    /** Writes the jar, and returns the class path with the jar in front. */
    public static String prependTo(String classPath, Path jar) {
        try (ZipOutputStream out = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(jar)))) {
            out.setLevel(Deflater.NO_COMPRESSION);
            ConvertedJar converted = new ConvertedJar(out);
            for (String entry : classPath.split(File.pathSeparator, -1)) {
                converted.addEntry(Path.of(entry));
            }
        } catch (IOException e) {
            throw new FixtureException(
                    "cannot write the classes for JDK 17 to 21 to " + jar + " (" + e
                            + "); name a folder with more room with java -Djava.io.tmpdir=DIR",
                    e);
        }
        return jar + File.pathSeparator + classPath;
    }

    private void addEntry(Path entry) throws IOException {
        if (Files.isDirectory(entry)) {
            addClasses(entry);
        } else if (Files.exists(entry)) {
            try (FileSystem zip = FileSystems.newFileSystem(entry)) {
                addClasses(zip.getPath("/"));
            }
        }
    }

    private void addClasses(Path root) throws IOException {
        try (Stream<Path> files = Files.walk(root)) {
            for (Path file : files.toList()) {
                String name = root.relativize(file).toString();
                if (name.endsWith(".class") && !name.startsWith("META-INF/") && seen.add(name)) {
                    addClass(name, Files.readAllBytes(file));
                }
            }
        }
    }

    private void addClass(String name, byte[] code) throws IOException {
        if (ClassConverter.isTooNew(code)) {
            out.putNextEntry(new ZipEntry(name));
            out.write(ClassConverter.convert(code));
        }
    }
}
