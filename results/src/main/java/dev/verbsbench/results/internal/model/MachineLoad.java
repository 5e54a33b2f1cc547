package dev.verbsbench.results.internal.model;

import java.util.Locale;

/**
 * Other work on the machine while a run measured.
 *
 * @param foreign how many CPUs it took on average
 * @param cpus how many the machine has
 */
public record MachineLoad(double foreign, int cpus) {
    public boolean isBusy() {
        return foreign > Math.max(0.25, 0.1 * cpus);
    }

    public String describe() {
        return String.format(Locale.ROOT, "other work took %.1f of %d CPUs on average", foreign, cpus);
    }
}
