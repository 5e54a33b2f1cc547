package dev.verbsbench.bench.fork;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * A benchmark's place in the suites. Without this it is in {@code standard} and {@code full}, with every combination of
 * its parameters' {@link Values}.
 *
 * <p>A variation is one more row for each binding, such as {@code "memory=odp size=4096"}. The parameters that it leaves
 * out have their first value, and {@code threads} stands for JMH's {@code -t}.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Suites {
    /** Whether {@code quick} has it when no pattern is given. */
    boolean quick() default false;

    /** The variations in {@code standard} and {@code full}. */
    String[] standardVariations() default {};

    /** Further variations in {@code full}. */
    String[] fullVariations() default {};

    /** For a benchmark that can disturb a network: the part of its name that a pattern must spell out to run it. */
    String onlyWhenNamed() default "";
}
