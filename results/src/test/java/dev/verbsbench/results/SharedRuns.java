package dev.verbsbench.results;

import static dev.verbsbench.results.TestRuns.secondary;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Makes up the rows of one benchmark as a run writes them: every fork times all bindings beside C. */
public final class SharedRuns {
    public static final int FORKS_EACH = 5;

    /** A binding, its true ratio to C, and the instructions that it adds to C's 200. */
    public record Way(String binding, double ratio, double instructions) {}

    private SharedRuns() {}

    /**
     * @param shared the deviation of what a fork does to all bindings alike
     * @param own the deviation of what it does to each
     */
    public static List<ObjectNode> line(
            Random random,
            String method,
            Map<String, String> params,
            double c,
            double shared,
            double own,
            Way... ways) {
        List<ObjectNode> rows = new ArrayList<>();
        for (Way way : ways) {
            double[] twins = noisy(random, c, 0.005);
            double[] common = noisy(random, 1, shared);
            ObjectNode row =
                    TestRuns.sharing(method, way.binding(), twins, product(common, noisy(random, way.ratio(), own)));
            for (Way other : ways) {
                if (!other.equals(way)) {
                    secondary(
                            row,
                            "paired.with." + other.binding(),
                            "ns/op",
                            product(twins, product(common, noisy(random, other.ratio(), own))));
                }
            }
            secondary(row, "paired.instructions", "#/op", noisy(random, 200 + way.instructions(), 0));
            secondary(row, "paired.instructions.c", "#/op", noisy(random, 200, 0));
            params.forEach((name, value) -> TestRuns.param(row, name, value));
            rows.add(row);
        }
        return rows;
    }

    /** With little noise. */
    public static List<ObjectNode> line(
            Random random, String method, Map<String, String> params, double c, Way... ways) {
        return line(random, method, params, c, 0.002, 0.002, ways);
    }

    private static double[] noisy(Random random, double value, double deviation) {
        return DoubleStream.generate(() -> value * Math.exp(deviation * random.nextGaussian()))
                .limit(FORKS_EACH)
                .toArray();
    }

    private static double[] product(double[] first, double[] second) {
        return IntStream.range(0, first.length)
                .mapToDouble(i -> first[i] * second[i])
                .toArray();
    }
}
