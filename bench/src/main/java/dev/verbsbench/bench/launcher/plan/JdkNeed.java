package dev.verbsbench.bench.launcher.plan;

/**
 * The oldest JDK that a row runs on.
 *
 * @param feature its feature release
 * @param cause the name of the benchmark or the binding that needs it
 */
public record JdkNeed(int feature, String cause) {
    public boolean isMetBy(Jvm jvm) {
        return jvm.feature() >= feature;
    }

    /** Why the row is skipped on an older one. */
    public String reason() {
        return cause + " needs JDK " + feature + " or later";
    }
}
