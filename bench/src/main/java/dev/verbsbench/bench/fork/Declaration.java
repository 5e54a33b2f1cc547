package dev.verbsbench.bench.fork;

import dev.verbsbench.bench.binding.Bindings;
import dev.verbsbench.bench.binding.LoopKind;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Threads;

/** What a benchmark's annotations say of it. Missing or contradictory ones are refused, so nothing is ever guessed. */
public final class Declaration {
    /** In a variation, this stands for JMH's {@code -t}. */
    public static final String THREADS = "threads";

    private final Method method;
    private final Requires requires;
    private final Optional<Suites> suites;
    private final SortedMap<String, DeclaredParam> params;

    Declaration(Method method) {
        this.method = method;
        requires = Optional.ofNullable(method.getAnnotation(Requires.class))
                .orElseThrow(() -> mistake("it has no @Requires"));
        suites = Optional.ofNullable(method.getAnnotation(Suites.class));
        params = DeclaredParam.allOf(requires.state());
    }

    /** Takes JMH's full name of a benchmark. */
    public static Declaration of(String benchmark) {
        int dot = benchmark.lastIndexOf('.');
        try {
            return Stream.of(Class.forName(benchmark.substring(0, dot)).getMethods())
                    .filter(method -> method.getName().equals(benchmark.substring(dot + 1)))
                    .findFirst()
                    .map(Declaration::new)
                    .orElseThrow(NoSuchMethodException::new);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(benchmark + " is no public method of a top-level class", e);
        }
    }

    /** Throws if the annotations contradict each other. */
    public Declaration checked() {
        if (!List.of(method.getParameterTypes()).equals(List.of(requires.state()))) {
            throw mistake("its one argument must be the state that @Requires names");
        }
        if (!params.containsKey(DeclaredParam.BINDING)) {
            throw mistake("its state has no parameter 'binding'");
        }
        params.forEach((name, param) -> Stream.of(param.standard(), param.quick(), param.full())
                .flatMap(List::stream)
                .forEach(value -> checkValue(name, value)));
        fullVariations().forEach(variation -> variation.forEach(this::checkValue));
        if (onlyWhenNamed().filter(word -> isQuick() || !name().contains(word)).isPresent()) {
            throw mistake("onlyWhenNamed must be a part of its name, and rules out the quick suite");
        }
        checkJmhSettings();
        return this;
    }

    public Requires requires() {
        return requires;
    }

    public SortedMap<String, DeclaredParam> params() {
        return params;
    }

    /** The loops that a binding must have to run it with the first value of each parameter. */
    public LoopKind loops() {
        Map<String, String> first = new TreeMap<>();
        params.forEach((name, param) -> first.put(name, param.standard().getFirst()));
        return requirements(first).loops();
    }

    public boolean isQuick() {
        return suites.map(Suites::quick).orElse(false);
    }

    public Optional<String> onlyWhenNamed() {
        return suites.map(Suites::onlyWhenNamed).filter(word -> !word.isEmpty());
    }

    public boolean timesEveryOperation() {
        return method.getDeclaringClass().isAnnotationPresent(TimesEveryOperation.class);
    }

    /** Each as the parameters that differ from their first values. */
    public List<Map<String, String>> standardVariations() {
        return variations(Suites::standardVariations).toList();
    }

    public List<Map<String, String>> fullVariations() {
        return Stream.concat(variations(Suites::standardVariations), variations(Suites::fullVariations))
                .toList();
    }

    /** A new state with these values in its {@code @Param} fields, as JMH would make it. */
    public Requirements requirements(Map<String, String> values) {
        try {
            Requirements state = requires.state().getConstructor().newInstance();
            for (Map.Entry<String, DeclaredParam> param : params.entrySet()) {
                param.getValue().set(state, Objects.requireNonNull(values.get(param.getKey()), param.getKey()));
            }
            return state;
        } catch (ReflectiveOperationException e) {
            throw mistake("its state, constructor and parameters must be public (" + e + ")");
        }
    }

    private Stream<Map<String, String>> variations(Function<Suites, String[]> element) {
        return suites.map(element).stream().flatMap(Stream::of).map(this::parse);
    }

    private Map<String, String> parse(String variation) {
        Map<String, String> settings = new TreeMap<>();
        for (String setting : variation.split(" ", -1)) {
            String[] parts = setting.split("=", 2);
            if (parts.length != 2 || settings.put(parts[0], parts[1]) != null) {
                throw mistake("the variation '" + variation + "' must set each name once, as name=value");
            }
        }
        return settings;
    }

    /** The launcher chooses these for a whole run, and must not drop a benchmark's own without a word. */
    private void checkJmhSettings() {
        for (AnnotatedElement place : List.<AnnotatedElement>of(method, method.getDeclaringClass())) {
            if (place.isAnnotationPresent(Threads.class)) {
                throw mistake("the launcher takes threads from -t or from a variation, and not from @Threads");
            }
            Fork fork = place.getAnnotation(Fork.class);
            if (fork != null && (fork.value() == 0 || choosesJvm(fork))) {
                throw mistake("@Fork may give only counts, from 1; -f 0, -jvm and JVM options are for a whole run");
            }
        }
    }

    /** Native access does not count, since the launcher gives it to every fork. */
    private static boolean choosesJvm(Fork fork) {
        return Stream.of(new String[] {fork.jvm()}, fork.jvmArgsPrepend(), fork.jvmArgs(), fork.jvmArgsAppend())
                .flatMap(Stream::of)
                .anyMatch(option -> !option.equals(Fork.BLANK_ARGS) && !option.startsWith("--enable-native-access"));
    }

    private void checkValue(String name, String value) {
        DeclaredParam param = params.get(name);
        if (param != null) {
            param.objection(value, Bindings.bundled()).ifPresent(objection -> {
                throw mistake(objection);
            });
        } else if (!name.equals(THREADS) || !value.matches(DeclaredParam.COUNT_FORM)) {
            throw mistake("a variation sets " + name + "=" + value + ", which is no parameter and no thread count");
        }
    }

    private String name() {
        return method.getDeclaringClass().getSimpleName() + "." + method.getName();
    }

    private IllegalStateException mistake(String what) {
        return new IllegalStateException(name() + " is declared wrongly: " + what);
    }
}
