package dev.verbsbench.bench.binding;

import dev.verbsbench.fixtures.FixtureException;
import dev.verbsbench.spi.VerbsBinding;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.jar.JarFile;
import org.jspecify.annotations.Nullable;

/**
 * Loads one user's jar. It sees the JDK and {@link VerbsBinding}, and nothing else of ours or of another jar. So two builds
 * may have the same class and library names, and a jar may bring its own version of a library that we use too.
 */
public final class BindingJarLoader extends URLClassLoader {
    private static final String SERVICE = "META-INF/services/" + VerbsBinding.class.getName();

    private final Path folder;
    private final Map<String, String> libraries = new HashMap<>();

    private BindingJarLoader(Path jar, Path folder) throws IOException {
        super(new URL[] {jar.toUri().toURL()}, getPlatformClassLoader());
        this.folder = folder;
    }

    /** Constructs the jar's binding, which runs the user's code. Native libraries are unpacked into {@code folder}. */
    public static VerbsBinding load(Path jar, Path folder) {
        Thread thread = Thread.currentThread();
        ClassLoader ours = thread.getContextClassLoader();
        try {
            // A class loader would pass over a damaged jar without a word.
            new JarFile(jar.toFile()).close();
            ClassLoader loader = new BindingJarLoader(jar, folder);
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

    /** Gives {@code System.loadLibrary} a copy of the library at the top of the jar. A JVM loads one file only once. */
    @Override
    protected synchronized @Nullable String findLibrary(String name) {
        String file = System.mapLibraryName(name);
        if (!libraries.containsKey(file)) {
            try (InputStream in = getResourceAsStream(file)) {
                if (in == null) {
                    return null;
                }
                Path copy = Files.createTempFile(folder, "", "-" + file).toAbsolutePath();
                copy.toFile().deleteOnExit();
                try (OutputStream out = Files.newOutputStream(copy)) {
                    in.transferTo(out);
                }
                libraries.put(file, copy.toString());
            } catch (IOException e) {
                throw new FixtureException("cannot unpack " + file + " into " + folder + ": " + e.getMessage());
            }
        }
        return libraries.get(file);
    }
}
