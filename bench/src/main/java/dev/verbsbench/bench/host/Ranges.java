package dev.verbsbench.bench.host;

import dev.verbsbench.fixtures.FixtureException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Lists of numbers in the kernel's notation, such as {@code 3-5,7}. */
public final class Ranges {
    /** More than any machine has CPUs or a device has completion vectors. */
    static final int MAX = 8192;

    private Ranges() {}

    /** The numbers in the order written; {@code of} names them in a refusal. */
    public static List<Integer> parse(String list, String of) {
        List<Integer> numbers = new ArrayList<>();
        for (String part : list.split(",", -1)) {
            String[] ends = part.strip().split("-", -1);
            boolean digits = part.strip().matches("\\d{1,4}(-\\d{1,4})?");
            int first = digits ? Integer.parseInt(ends[0]) : MAX;
            int last = digits ? Integer.parseInt(ends[ends.length - 1]) : MAX;
            if (first > last || last >= MAX || numbers.size() > MAX) {
                throw new FixtureException("'" + list + "' is not a list of " + of + "; write one like 2 or 3-5,7");
            }
            IntStream.rangeClosed(first, last).forEach(numbers::add);
        }
        return List.copyOf(numbers);
    }

    public static String format(List<Integer> numbers) {
        return numbers.stream().map(String::valueOf).collect(Collectors.joining(","));
    }
}
