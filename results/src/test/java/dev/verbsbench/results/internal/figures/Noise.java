package dev.verbsbench.results.internal.figures;

import java.util.Locale;
import java.util.Random;

/** How a synthetic benchmark's fork means scatter around 1. */
enum Noise {
    /** A standard deviation of 5%. */
    LOG_NORMAL,
    /** Each fork is fast or, as often, 30% slower, with 1% of scatter in each state: the hardest mix for the test. */
    TWO_HUMPED,
    /** 3% times Student's t with two degrees of freedom, whose variance is infinite. */
    HEAVY_TAILED;

    double draw(Random random) {
        return Math.exp(
                switch (this) {
                    case LOG_NORMAL -> 0.05 * random.nextGaussian();
                    case TWO_HUMPED -> (random.nextBoolean() ? Math.log(1.3) : 0) + 0.01 * random.nextGaussian();
                    case HEAVY_TAILED -> 0.03 * random.nextGaussian() / Math.sqrt(random.nextExponential());
                });
    }

    String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
