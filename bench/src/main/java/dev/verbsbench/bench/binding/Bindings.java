package dev.verbsbench.bench.binding;

import dev.verbsbench.fixtures.DeviceChoice;
import dev.verbsbench.fixtures.FixtureException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The bindings of a run, and what each can do: those on the class path in the order of their service entries, then users' jars. */
public final class Bindings {
    /** Looks once. Unlike a class initializer, it lets a failure through as it is. */
    private static final ClassValue<List<Binding>> FOUND = new ClassValue<>() {
        @Override
        protected List<Binding> computeValue(Class<?> type) {
            return load();
        }
    };

    private final List<Binding> all;

    private final boolean directInSuites;

    private Bindings(List<Binding> all, boolean directInSuites) {
        this.all = all;
        this.directInSuites = directInSuites;
    }

    /** Those on the class path. A run may have more. */
    public static Bindings bundled() {
        return new Bindings(FOUND.get(Binding.class), false);
    }

    /** These and the jars'. Each call makes new class loaders. A jar's native libraries are unpacked into {@code folder}. */
    public Bindings with(List<BindingJar> jars, @Nullable Path folder) {
        return new Bindings(
                Stream.concat(all.stream(), jars.stream().map(jar -> BindingLoader.around(jar, folder)))
                        .toList(),
                directInSuites);
    }

    /** For a run on the device of that name. The suites have the direct bindings only on the simulated one. */
    public Bindings on(@Nullable String device) {
        return new Bindings(all, DeviceChoice.SIMULATED.equals(device));
    }

    private static List<Binding> load() {
        try {
            List<Binding> found = ServiceLoader.load(Binding.class, Binding.class.getClassLoader()).stream()
                    .map(provider -> BindingLoader.copyOf(provider.type()))
                    .toList();
            Set<String> names = new HashSet<>();
            for (Binding binding : found) {
                if (!names.add(binding.name())) {
                    throw new FixtureException("two bindings are named '" + binding.name() + "'; rename "
                            + binding.getClass().getName());
                }
            }
            return found;
        } catch (ServiceConfigurationError e) {
            throw new FixtureException("a binding does not load: " + e.getMessage(), e);
        }
    }

    /** Every value that the {@code binding} parameter may have. */
    public List<String> names() {
        return names(_ -> true);
    }

    private List<String> names(Predicate<Binding> wanted) {
        return all.stream().filter(wanted).map(Binding::name).toList();
    }

    /** The values of the {@code binding} parameter where the user gives none. */
    public List<String> inSuite(LoopKind kind, boolean quick) {
        return names(binding -> has(binding, kind)
                && binding.inSuites(kind)
                && (directInSuites || !binding.isDirect())
                && (!quick || binding.inQuickSuite()));
    }

    public Binding named(String name) {
        return all.stream()
                .filter(binding -> binding.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new FixtureException(
                        "no binding is named '" + name + "'; choose from: " + String.join(", ", names())));
    }

    /** Why the binding cannot run these loops on this machine, if it cannot. {@code libraryProblem} is {@link Twins#problem}. */
    public Optional<String> whyNot(
            String name, LoopKind kind, List<Verb> verbs, Supplier<Optional<String>> libraryProblem) {
        Binding binding = named(name);
        if (!has(binding, kind)) {
            return Optional.of(reason(binding, kind));
        }
        List<String> lacking = verbs.stream()
                .filter(verb -> !binding.implementsVerb(verb))
                .map(Verb::method)
                .toList();
        if (!lacking.isEmpty()) {
            return Optional.of("the binding does not implement " + String.join(", ", lacking));
        }
        // The empty function is in that library too.
        return binding.needsBundledLibrary() || kind == LoopKind.EMPTY_CALLS ? libraryProblem.get() : Optional.empty();
    }

    /** How many connections each thread of the binding's fork may need: a direct binding's is paired beside C's and the other's. */
    public int fixturesInForkOf(String name, LoopKind kind) {
        return named(name).isDirect() && kind == LoopKind.QUEUES
                ? 1 + names(Binding::isDirect).size()
                : 1;
    }

    /** The peer's binding, the same for every row: C, or FFM where the bundled C library does not load. */
    public static Binding ofPeer() {
        return Twins.problem().isEmpty() ? new CBinding() : bundled().named("ffm");
    }

    static FixtureException missing(Binding binding, LoopKind kind) {
        return new FixtureException(
                has(binding, kind)
                        ? binding.getClass().getName() + " lists " + kind
                                + " among its loops, but does not implement them"
                        : bundled().reason(binding, kind));
    }

    private static boolean has(Binding binding, LoopKind kind) {
        return binding.loopKinds().contains(kind) && (binding.mayBlock() || !kind.blocksInKernel());
    }

    private String reason(Binding binding, LoopKind kind) {
        String cause = !binding.mayBlock() && kind.blocksInKernel()
                ? ": each blocks in the kernel, so it must never be a critical call"
                : "";
        List<String> others = names(other -> has(other, kind));
        int last = others.size() - 1;
        String list = last == 0
                ? others.getFirst() + " only"
                : String.join(", ", others.subList(0, last)) + " and " + others.get(last);
        return kind.description + " run through " + list + cause;
    }
}
