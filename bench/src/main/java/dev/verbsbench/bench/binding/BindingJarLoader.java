package dev.verbsbench.bench.binding;

import dev.verbsbench.fixtures.FixtureException;
import dev.verbsbench.spi.VerbsBinding;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/**
 * Loads one user's jar. It sees the JDK and {@link VerbsBinding}, and nothing else of ours or of another jar. So two builds
 * may have the same class and library names, and a jar may bring its own version of a library that we use too.
 */
public final class BindingJarLoader extends URLClassLoader {
    private static final String SERVICE = "META-INF/services/" + VerbsBinding.class.getName();

    private static final int OLDEST_JDK = 17;
    private static final int MAJOR_VERSION_OFFSET = 6;
    private static final int MAJOR_VERSION_OF_JDK_0 = 44;

    private final Path libraries;

    private BindingJarLoader(Path jar, Path libraries) throws IOException {
        super(new URL[] {jar.toUri().toURL()}, getPlatformClassLoader());
        this.libraries = libraries;
    }

    /** The JDK that the binding's class was compiled for, and at least 17. Runs none of its code. */
    public static int oldestJdk(Path jar) {
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            return new String(bytes(zip, SERVICE), StandardCharsets.UTF_8)
                    .lines()
                    .map(line -> line.replaceFirst("#.*", "").strip())
                    .map(name -> bytes(zip, name.replace('.', '/') + ".class"))
                    .filter(code -> code.length >= MAJOR_VERSION_OFFSET + Short.BYTES)
                    .mapToInt(code -> ByteBuffer.wrap(code).getShort(MAJOR_VERSION_OFFSET) - MAJOR_VERSION_OF_JDK_0)
                    .reduce(OLDEST_JDK, Math::max);
        } catch (IOException | UncheckedIOException e) {
            // Loading it names the cause.
            return OLDEST_JDK;
        }
    }

    /** Empty if there is no such entry. */
    private static byte[] bytes(ZipFile zip, String name) {
        ZipEntry entry = zip.getEntry(name);
        try (InputStream in = entry == null ? InputStream.nullInputStream() : zip.getInputStream(entry)) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Whether that is the file name of a native library, with or without a version. */
    public static boolean isLibrary(String name) {
        return name.matches("[^/]+\\.so[.\\d]*");
    }

    /** Constructs the jar's binding, which runs the user's code. Native libraries are unpacked into {@code folder}. */
    public static VerbsBinding load(Path jar, Path folder) {
        Thread thread = Thread.currentThread();
        ClassLoader ours = thread.getContextClassLoader();
        // A class loader alone would pass over a damaged jar without a word.
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            ClassLoader loader = new BindingJarLoader(jar, unpackLibraries(zip, folder));
            thread.setContextClassLoader(loader);
            return onlyBinding(loader);
        } catch (IOException e) {
            throw new FixtureException("it is no jar (" + e.getMessage() + ")", e);
        } catch (ServiceConfigurationError | LinkageError e) {
            throw new FixtureException(explain(e), e);
        } finally {
            thread.setContextClassLoader(ours);
        }
    }

    /** Each load gets its own copies, as a JVM loads a file only once. They keep their names, so that {@code $ORIGIN} finds them. */
    private static Path unpackLibraries(ZipFile zip, Path folder) {
        try {
            Path libraries = Files.createTempDirectory(folder, "binding").toAbsolutePath();
            libraries.toFile().deleteOnExit();
            for (ZipEntry entry : Collections.list(zip.entries())) {
                if (isLibrary(entry.getName())) {
                    Path copy = libraries.resolve(entry.getName());
                    copy.toFile().deleteOnExit();
                    Files.write(copy, bytes(zip, entry.getName()));
                }
            }
            return libraries;
        } catch (IOException | UncheckedIOException e) {
            throw new FixtureException("cannot unpack its libraries into " + folder + ": " + e.getMessage(), e);
        }
    }

    private static VerbsBinding onlyBinding(ClassLoader loader) {
        List<ServiceLoader.Provider<VerbsBinding>> found =
                ServiceLoader.load(VerbsBinding.class, loader).stream().toList();
        if (found.size() != 1) {
            throw new FixtureException("it has " + (found.isEmpty() ? "no implementation" : "several implementations")
                    + " of VerbsBinding; name one class in its " + SERVICE);
        }
        return found.get(0).get();
    }

    private static String explain(Throwable thrown) {
        if (thrown instanceof UnsupportedClassVersionError) {
            int feature = Runtime.version().feature();
            return "it needs a newer JDK than " + feature + "; compile it with --release " + feature
                    + ", or choose another JDK with --jdk (" + thrown.getMessage() + ")";
        }
        if (thrown instanceof ClassNotFoundException) {
            return "it lacks the class " + thrown.getMessage() + "; put all that it needs into the jar";
        }
        return thrown.getCause() == null ? thrown.toString() : explain(thrown.getCause());
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        return name.equals(VerbsBinding.class.getName()) ? VerbsBinding.class : super.loadClass(name, resolve);
    }

    @Override
    protected @Nullable String findLibrary(String name) {
        Path copy = libraries.resolve(System.mapLibraryName(name));
        return Files.exists(copy) ? copy.toString() : null;
    }
}
