package dev.verbsbench.bench.fork;

import dev.verbsbench.bench.peer.QueueAccess;
import dev.verbsbench.bench.peer.Shape;
import dev.verbsbench.bindings.QueuePair;
import dev.verbsbench.fixtures.FixtureException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Says what benchmarks ask of the built-in device on this JDK. The fork's settings name the device and the peer. */
public final class DeviceWork {
    private static final int OPS = 32;

    private DeviceWork() {}

    /** Takes JMH's full names of the benchmarks. */
    public static void main(String[] benchmarks) {
        of(ForkSettings.current(), List.of(benchmarks)).forEach(System.out::println);
        try {
            of(ForkSettings.current(), benchmarks[0], "ffm");
        } catch (FixtureException e) {
            System.out.println(e.getMessage());
        }
    }

    static List<String> of(ForkSettings settings, List<String> benchmarks) {
        List<String> lines = new ArrayList<>();
        for (String benchmark : benchmarks) {
            for (String binding : List.of("c", "jni", "jna")) {
                lines.add(benchmark + " " + binding + " " + of(settings, benchmark, binding));
            }
        }
        try (Trial trial = new Trial(settings, new ThreadRole("", Map.of(), OPS, 0, 1))) {
            QueuePair pair = trial.link(Shape.plain(OPS, 64), QueueAccess.VERBS)
                    .endpoint()
                    .queuePair();
            lines.add(pair.capacity() + " " + pair.attributesInForce());
        }
        // These numbers differ from process to process.
        lines.replaceAll(line -> line.replaceAll("(QP|LID) \\d+", "$1"));
        return lines;
    }

    /** The counters of the timed region, and the facts of its queue pair. */
    private static String of(ForkSettings settings, String benchmark, String binding) {
        Declaration declaration = Declaration.of(benchmark);
        Map<String, String> params = new TreeMap<>();
        declaration
                .params()
                .forEach((name, param) -> params.put(name, param.standard().getFirst()));
        params.put(DeclaredParam.BINDING, binding);
        Workload state = (Workload) declaration.requirements(params);
        try {
            state.open(settings, new ThreadRole(benchmark, params, OPS, 0, 1));
            state.before();
            Map<Counter, Long> done = Counter.during(state.trial().adapter().device(), state::invoke);
            state.after();
            return done + " " + new TreeMap<>(state.trial().report().facts());
        } finally {
            state.close();
        }
    }
}
