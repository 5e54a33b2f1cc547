package dev.verbsbench.bench.binding;

import dev.verbsbench.fixtures.FixtureException;
import java.io.IOException;
import java.io.InputStream;

/** Defines one binding's own copy of its class and of the timed loops. The JIT then compiles them as if it were alone. */
final class BindingLoader extends ClassLoader {
    private static final String LOOPS = Binding.class.getPackageName() + ".loops.";

    private final String binding;

    private BindingLoader(Class<? extends Binding> type) {
        super(type.getSimpleName(), type.getClassLoader());
        binding = type.getName();
    }

    /** The C twin has no loop in Java, and is not copied. */
    static Binding copyOf(Class<? extends Binding> type) {
        try {
            Class<?> copy = type == CBinding.class ? type : new BindingLoader(type).loadClass(type.getName());
            return copy.asSubclass(Binding.class).getConstructor().newInstance();
        } catch (ReflectiveOperationException e) {
            throw new FixtureException(
                    "the binding " + type.getName() + " does not load: " + (e.getCause() == null ? e : e.getCause()),
                    e);
        }
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!name.startsWith(LOOPS) && !name.equals(binding) && !name.startsWith(binding + "$")) {
            return super.loadClass(name, resolve);
        }
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            return loaded == null ? findClass(name) : loaded;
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
