package dev.verbsbench.bench.verbs.state;

import org.openjdk.jmh.annotations.Param;

/** The state of a benchmark that all six bindings can run. */
public abstract class EveryBinding extends CheckedWorkload {
    @Param({"c", "jni", "jna", "jextract", "ffm", "ffm-critical"})
    public String binding;
}
