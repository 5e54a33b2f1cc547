package dev.verbsbench.results.internal.model;

import java.util.Arrays;
import java.util.List;
import org.apache.commons.math3.stat.StatUtils;

/** What one JVM measured for one metric. */
public final class Fork {
    private final double mean;
    private final double[] iterations;
    private final Histogram histogram;

    private Fork(double mean, double[] iterations, Histogram histogram) {
        this.mean = mean;
        this.iterations = iterations;
        this.histogram = histogram;
    }

    /** A fork with these iteration scores, in the order in which they were measured. */
    public static Fork of(double... iterations) {
        return new Fork(StatUtils.mean(iterations), iterations.clone(), Histogram.EMPTY);
    }

    /** A sample-mode fork, whose mean weighs each iteration by its number of samples. */
    public static Fork sampled(List<Histogram> iterations) {
        Histogram all = Histogram.merge(iterations);
        return new Fork(
                all.mean(), iterations.stream().mapToDouble(Histogram::mean).toArray(), all);
    }

    public double mean() {
        return mean;
    }

    public double[] iterations() {
        return iterations.clone();
    }

    /** Empty outside sample mode. */
    public Histogram histogram() {
        return histogram;
    }

    Fork scaled(double factor) {
        return new Fork(
                mean * factor,
                Arrays.stream(iterations).map(score -> score * factor).toArray(),
                histogram.scaled(factor));
    }
}
