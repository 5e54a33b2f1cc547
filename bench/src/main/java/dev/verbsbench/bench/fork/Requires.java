package dev.verbsbench.bench.fork;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** What a benchmark needs in order to run. Every benchmark method must say so. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Requires {
    /** Whether another process takes part. */
    boolean peer();

    /** The benchmark's state, which is given a row's parameters and asked what they need of the device. */
    Class<? extends Requirements> state();

    /** Whether it runs on the device's Ethernet port, whichever port the rest of the run uses. */
    boolean ethernet() default false;

    /**
     * The feature version of the oldest JDK that it runs on; it is skipped on older ones. Answer 17 only if it times
     * nothing but a binding's loops. Before 22, {@code java.lang.foreign} is a stand-in whose time means nothing.
     */
    int oldestJdk() default 22;
}
