package dev.verbsbench.bench.binding;

import dev.verbsbench.fixtures.FixtureException;
import dev.verbsbench.spi.VerbsBinding;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Defines one binding's own copy of its class and of the timed loops. The JIT then compiles them as if it were alone. */
public final class BindingLoader extends ClassLoader {
    private static final String LOOPS = Binding.class.getPackageName() + ".loops.";

    private final String binding;
    private final @Nullable Supplier<VerbsBinding> usersCode;
    private @Nullable VerbsBinding loaded;

    private BindingLoader(String name, String binding, @Nullable Supplier<VerbsBinding> usersCode) {
        super(name, Binding.class.getClassLoader());
        this.binding = binding;
        this.usersCode = usersCode;
    }

    /** Those in this package have no loop in Java, and are not copied. */
    static Binding copyOf(Class<? extends Binding> type) {
        try {
            Class<?> copy = type.getPackageName().equals(Binding.class.getPackageName())
                    ? type
                    : new BindingLoader(type.getSimpleName(), type.getName(), null).loadClass(type.getName());
            return copy.asSubclass(Binding.class).getConstructor().newInstance();
        } catch (ReflectiveOperationException e) {
            throw new FixtureException(
                    "the binding " + type.getName() + " does not load: " + (e.getCause() == null ? e : e.getCause()),
                    e);
        }
    }

    /** The loops around a user's jar. The jar is loaded when they are first asked for, with its libraries in {@code folder}. */
    static Binding around(BindingJar jar, @Nullable Path folder) {
        Path libraries = folder == null ? Path.of(System.getProperty("java.io.tmpdir")) : folder;
        String adapter = LOOPS + "UserBinding";
        try {
            return new BindingLoader(jar.label(), adapter, () -> jar.load(libraries))
                    .loadClass(adapter)
                    .asSubclass(Binding.class)
                    .getConstructor(BindingJar.class)
                    .newInstance(jar);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The one instance that this copy of the loops calls. */
    public synchronized VerbsBinding usersBinding() {
        if (loaded == null) {
            loaded = Objects.requireNonNull(usersCode).get();
        }
        return loaded;
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!name.startsWith(LOOPS) && !name.equals(binding) && !name.startsWith(binding + "$")) {
            return super.loadClass(name, resolve);
        }
        synchronized (getClassLoadingLock(name)) {
            Class<?> defined = findLoadedClass(name);
            return defined == null ? findClass(name) : defined;
        }
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        try (InputStream in = getParent().getResourceAsStream(name.replace('.', '/') + ".class")) {
            if (in == null) {
                throw new ClassNotFoundException(name);
            }
            byte[] code = in.readAllBytes();
            return defineClass(name, code, 0, code.length);
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
    }
}
