package dev.verbsbench.results.internal.model;

import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Other work on the machine while a run measured.
 *
 * @param foreign how many CPUs it took on average
 * @param cpus how many the machine has
 */
public record MachineLoad(double foreign, int cpus) {
    private static final Pattern CPU_RANGE = Pattern.compile("(\\d{1,5})(?:-(\\d{1,5}))?");

    /** Takes the CPUs as a list such as {@code 0-3,8}. */
    public static MachineLoad of(double foreign, String cpuList) {
        return new MachineLoad(
                foreign,
                CPU_RANGE
                        .matcher(cpuList)
                        .results()
                        .mapToInt(MachineLoad::count)
                        .sum());
    }

    private static int count(MatchResult range) {
        return range.group(2) == null ? 1 : Integer.parseInt(range.group(2)) - Integer.parseInt(range.group(1)) + 1;
    }

    public boolean isBusy() {
        return foreign > Math.max(0.25, 0.1 * cpus);
    }

    public String describe() {
        return String.format(Locale.ROOT, "other work took %.1f of %d CPUs on average", foreign, cpus);
    }
}
