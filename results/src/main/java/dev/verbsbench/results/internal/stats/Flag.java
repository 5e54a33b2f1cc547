package dev.verbsbench.results.internal.stats;

import dev.verbsbench.results.internal.model.Fork;
import dev.verbsbench.results.internal.model.Metric;
import dev.verbsbench.results.internal.model.Row;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.commons.math3.stat.StatUtils;
import org.apache.commons.math3.stat.regression.SimpleRegression;

/** A reason to distrust a row. A flag never removes data. */
public enum Flag {
    ODD_FORK("odd-fork", "one fork lies far from the others"),
    WARM_UP("warm-up", "scores were still improving within forks; warm up for longer"),
    DRIFT("drift", "scores got worse within forks"),
    CUT_SHORT("cut-short", "forks or iterations are missing, as after a failure");

    private static final int MIN_FORKS = 4;
    private static final double ODD_DEVIATIONS = 6;
    private static final double ODD_SHARE = 0.10;
    private static final int MIN_ITERATIONS = 3;
    private static final double TREND_P = 0.01;
    private static final double TREND_SHARE = 0.05;

    private final String label;
    private final String meaning;

    Flag(String label, String meaning) {
        this.label = label;
        this.meaning = meaning;
    }

    public String label() {
        return label;
    }

    public String meaning() {
        return meaning;
    }

    /** The flags that one metric of a row earns. */
    public static Set<Flag> of(Row row, Metric metric) {
        Set<Flag> flags = EnumSet.noneOf(Flag.class);
        if (row.cutShort()) {
            flags.add(CUT_SHORT);
        }
        // Both rules are relative, and would fire on the noise of counters that sit near zero.
        if (metric.isPrimary() || metric.name().equals(Metric.PAIRED_RATIO)) {
            // PairedTimes expects odd forks, and counts them as disturbed or slow.
            if ((metric.isPrimary() || !row.sharesForks()) && hasOddFork(metric.forkMeans())) {
                flags.add(ODD_FORK);
            }
            double trend = trend(metric.forks());
            if (Math.abs(trend) > TREND_SHARE) {
                flags.add((trend > 0) == row.higherIsBetter(metric) ? WARM_UP : DRIFT);
            }
        }
        return flags;
    }

    private static boolean hasOddFork(double[] means) {
        if (means.length < MIN_FORKS) {
            return false;
        }
        Arrays.sort(means);
        return standsApart(means[0], Arrays.copyOfRange(means, 1, means.length))
                || standsApart(means[means.length - 1], Arrays.copyOf(means, means.length - 1));
    }

    private static boolean standsApart(double value, double[] others) {
        double mean = StatUtils.mean(others);
        return Math.abs(value - mean)
                > Math.max(ODD_SHARE * mean, ODD_DEVIATIONS * Math.sqrt(StatUtils.variance(others)));
    }

    /** The change from a fork's first iteration to its last as a share of its mean, or 0 if it is not significant. */
    private static double trend(List<Fork> forks) {
        SimpleRegression line = new SimpleRegression();
        int usedForks = 0;
        for (Fork fork : forks) {
            double[] scores = fork.iterations();
            if (scores.length >= MIN_ITERATIONS && fork.mean() > 0) {
                usedForks++;
                for (int i = 0; i < scores.length; i++) {
                    line.addData((double) i / (scores.length - 1), scores[i] / fork.mean());
                }
            }
        }
        double t = line.getSlope() / Math.max(line.getSlopeStdErr(), 1e-12);
        return Double.isFinite(t) && Student.twoSidedP(t, (double) (line.getN() - usedForks - 1)) < TREND_P
                ? line.getSlope()
                : 0;
    }
}
