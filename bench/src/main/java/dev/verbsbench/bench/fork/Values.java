package dev.verbsbench.bench.fork;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * The values that a {@code @Param} field allows, and those that it takes in each suite; {@code standard} takes those of
 * {@code @Param}. Lists are separated by commas, as for {@code -p}. A boolean needs no word of what it allows, and every
 * other parameter does. But {@code binding} has no use for this: each binding says which loops it has and which suites run it.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.FIELD)
public @interface Values {
    /** The words that it allows. */
    String oneOf() default "";

    /** The numbers that it allows. */
    Numbers numbers() default Numbers.NONE;

    /** By default the first value of {@code @Param}. */
    String quick() default "";

    /** By default the values of {@code @Param}. */
    String full() default "";

    /** Whether {@code standard} and {@code full} add the device's inline limit, which is rarely a power of two. */
    boolean withInlineLimit() default false;

    /** A kind of number. */
    enum Numbers {
        NONE,
        /** From 1. */
        COUNT,
        /** From 0. */
        BYTES
    }
}
