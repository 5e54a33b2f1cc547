package dev.verbsbench.bench.fork;

import dev.verbsbench.bench.binding.Bindings;
import java.lang.reflect.Field;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Param;

/** A {@code @Param} field with its {@link Values}. JMH itself would read a wrong word as false, or fail in the fork. */
public final class DeclaredParam {
    /** The parameter that every benchmark has. */
    public static final String BINDING = "binding";

    static final String COUNT_FORM = "[1-9]\\d{0,5}";
    private static final String BYTES_FORM = "0|[1-9]\\d{0,14}";

    private final Field field;
    private final Optional<Values> values;

    private DeclaredParam(Field field) {
        this.field = field;
        this.values = Optional.ofNullable(field.getAnnotation(Values.class));
    }

    /** Those of a state, by name. */
    public static SortedMap<String, DeclaredParam> allOf(Class<?> state) {
        SortedMap<String, DeclaredParam> params = new TreeMap<>();
        for (Class<?> type = state; type != null; type = type.getSuperclass()) {
            Stream.of(type.getDeclaredFields())
                    .filter(field -> field.isAnnotationPresent(Param.class))
                    .forEach(field -> params.put(field.getName(), new DeclaredParam(field)));
        }
        return params;
    }

    public boolean isBinding() {
        return field.getName().equals(BINDING);
    }

    public List<String> quick() {
        return list(Values::quick).orElse(standard().subList(0, 1));
    }

    public List<String> standard() {
        return List.of(field.getAnnotation(Param.class).value());
    }

    public List<String> full() {
        return list(Values::full).orElse(standard());
    }

    public boolean withInlineLimit() {
        return values.map(Values::withInlineLimit).orElse(false);
    }

    /** What to tell a user who gives this value, unless it is allowed. */
    public Optional<String> objection(String value, Bindings bindings) {
        List<String> words = isBinding() ? bindings.names() : words();
        Values.Numbers numbers = values.map(Values::numbers).orElse(Values.Numbers.NONE);
        if (words.contains(value)
                || (numbers == Values.Numbers.COUNT && value.matches(COUNT_FORM))
                || (numbers == Values.Numbers.BYTES && value.matches(BYTES_FORM))) {
            return Optional.empty();
        }
        String choices = String.join(", ", words);
        String orWords = words.isEmpty() ? "" : ", or " + choices;
        String advice = switch (numbers) {
            case COUNT -> "give a whole number from 1, such as 16" + orWords;
            case BYTES -> "give a whole number of bytes, such as 4096" + orWords;
            case NONE -> words.isEmpty() ? "say with @Values what it allows" : "choose from: " + choices;
        };
        return Optional.of(field.getName() + " cannot be '" + value + "'; " + advice);
    }

    /** The same for the value that JMH has given a state. */
    public Optional<String> objectionIn(Object state, Bindings bindings) {
        try {
            return objection(String.valueOf(field.get(state)), bindings);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(field + " must be public", e);
        }
    }

    void set(Object state, String value) throws IllegalAccessException {
        if (field.getType() == int.class) {
            field.setInt(state, Integer.parseInt(value));
        } else if (field.getType() == long.class) {
            field.setLong(state, Long.parseLong(value));
        } else if (field.getType() == boolean.class) {
            field.setBoolean(state, Boolean.parseBoolean(value));
        } else {
            field.set(state, value);
        }
    }

    private List<String> words() {

        return field.getType() == boolean.class
                ? List.of("true", "false")
                : list(Values::oneOf).orElse(List.of());
    }

    private Optional<List<String>> list(Function<Values, String> element) {
        return values.map(element).filter(text -> !text.isEmpty()).map(text -> List.of(text.split(",", -1)));
    }
}
