package dev.verbsbench.results.internal.output;

import dev.verbsbench.results.internal.model.Groups;
import dev.verbsbench.results.internal.model.RowKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * One way to name the lines of a table in a terminal.
 *
 * @param note the parameters that the names leave out: no line, or one
 */
record LineNames(Function<RowKey, String> name, List<String> note) {
    /**
     * From the longest to the shortest: with all parameters; with those that tell a benchmark's lines apart; and also
     * without the method, where its class has only one here.
     */
    static List<LineNames> choices(List<RowKey> keys) {
        Function<RowKey, String> methods = RowColumns.names(keys.stream());
        Map<String, Set<String>> byClass =
                keys.stream().map(methods).collect(Collectors.groupingBy(LineNames::withoutMethod, Collectors.toSet()));
        Function<RowKey, String> classes = methods.andThen(
                name -> Set.of(name).equals(byClass.get(withoutMethod(name))) ? withoutMethod(name) : name);
        return List.of(
                new LineNames(RowColumns.namesWithParams(keys.stream()), List.of()),
                withVaryingParams(keys, methods),
                withVaryingParams(keys, classes));
    }

    private static String withoutMethod(String name) {
        return name.replaceFirst("(?<=.)\\.[^.]*$", "");
    }

    private static LineNames withVaryingParams(List<RowKey> keys, Function<RowKey, String> benchmark) {
        Map<String, Set<String>> values = keys.stream()
                .flatMap(key -> key.params().entrySet().stream())
                .collect(Collectors.groupingBy(
                        Map.Entry::getKey, Collectors.mapping(Map.Entry::getValue, Collectors.toSet())));
        Map<RowKey, String> names = new HashMap<>();
        Map<String, String> ofAll = new TreeMap<>();
        List<String> parts = new ArrayList<>();
        for (List<RowKey> lines : Groups.by(keys, RowKey::benchmark)) {
            String name = benchmark.apply(lines.getFirst());
            Map<String, String> fixed = new TreeMap<>(lines.getFirst().params());
            lines.forEach(key -> fixed.entrySet().retainAll(key.params().entrySet()));
            for (RowKey key : lines) {
                Map<String, String> varying = new TreeMap<>(key.params());
                varying.keySet().removeAll(fixed.keySet());
                names.put(key, (name + " " + key.withParams(varying).paramsText()).strip());
            }
            Map<String, String> own = new TreeMap<>();
            fixed.forEach((param, value) -> (Set.of(value).equals(values.get(param)) ? ofAll : own).put(param, value));
            if (!own.isEmpty()) {
                parts.add(name + " " + text(own));
            }
        }
        if (!ofAll.isEmpty()) {
            parts.addFirst(text(ofAll));
        }
        return new LineNames(
                key -> names.getOrDefault(key, ""),
                parts.isEmpty() ? List.of() : List.of("With " + String.join("; ", parts)));
    }

    private static String text(Map<String, String> params) {
        return params.entrySet().stream().map(Object::toString).collect(Collectors.joining(" "));
    }
}
