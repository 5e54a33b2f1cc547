package dev.verbsbench.bench.fork;

import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * These benchmarks time each operation themselves, so the launcher runs them in sample mode, where a sample is then one
 * operation. Plain JMH could only sample the means of invocations, so their {@code @BenchmarkMode} is the average time.
 */
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface TimesEveryOperation {}
