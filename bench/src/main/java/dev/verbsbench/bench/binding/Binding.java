package dev.verbsbench.bench.binding;

import java.util.List;
import java.util.function.IntConsumer;

/** A way to reach the verbs. */
public interface Binding {
    /** The values of the {@code binding} parameter. */
    List<String> NAMES = List.of("c", "jni", "jna", "jextract", "ffm", "ffm-critical");

    static Binding named(String name) {
        return switch (name) {
            case "c" -> new CBinding();
            case "jni" -> new JniBinding();
            case "jna" -> new JnaBinding();
            case "jextract" -> new JextractBinding();
            case "ffm" -> new FfmBinding();
            case "ffm-critical" -> new FfmCriticalBinding();
            default -> throw new IllegalArgumentException("no binding is named '" + name + "'; choose from " + NAMES);
        };
    }

    /** The value of the {@code binding} parameter. */
    String name();

    QueueLoops queueLoops(Queues queues);

    RegionLoops regionLoops(Regions regions);

    /** A loop of as many empty native calls as it is told. */
    IntConsumer emptyCalls();
}
