package dev.verbsbench.bench.verbs.state;

import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** The state of a benchmark that all six bindings can run. */
@State(Scope.Thread)
public abstract class EveryBinding extends CheckedWorkload {
    @Param({"c", "jni", "jna", "jextract", "ffm", "ffm-critical"})
    public String binding;
}
