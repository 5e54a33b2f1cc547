package dev.verbsbench.bench.launcher.run;

import dev.verbsbench.bench.host.Cpus;
import dev.verbsbench.bench.host.HostFacts;
import dev.verbsbench.results.internal.model.MachineLoad;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.IntStream;

/** Watches for what makes times untrustworthy: other work on the machine, and a clock speed that moves. */
final class NoiseMonitor {
    /** /proc counts in hundredths of a second on every Linux that the bindings fit. */
    private static final double TICKS_PER_SECOND = 100;

    private static final double CLOCK_TOLERANCE = 1.10;

    private final Optional<ProcessHandle> ownPeer;
    private final long startNanos = System.nanoTime();
    private final long startTicks;
    private long fastest = Long.MAX_VALUE;
    private long slowest;

    NoiseMonitor(Optional<ProcessHandle> ownPeer) {
        this.ownPeer = ownPeer;
        startTicks = foreignTicks();
    }

    void addClockProbe(long nanos) {
        fastest = Math.min(fastest, nanos);
        slowest = Math.max(slowest, nanos);
    }

    /** CPUs' worth of other processes' work and of time that a hypervisor took, on average so far. */
    private double foreignLoad() {
        return Math.max(0, foreignTicks() - startTicks) / TICKS_PER_SECOND / ((System.nanoTime() - startNanos) / 1e9);
    }

    /** The slowest fork's clock probe over the fastest's. */
    OptionalDouble clockSpread() {
        return slowest == 0 ? OptionalDouble.empty() : OptionalDouble.of((double) slowest / fastest);
    }

    /** Records the load, less {@code expectedLoad}, and the clock's spread, with a warning for each that is too high. */
    void recordIn(RunFolderWriter writer, Map<String, String> host, int expectedLoad) {
        // Rounded as it is recorded, so that the run and a later comparison agree on whether it was busy.
        double load = rounded(Math.max(0, foreignLoad() - expectedLoad));
        writer.recordWorst("foreignLoad", load);
        clockSpread().ifPresent(spread -> writer.recordWorst("clockSpread", rounded(spread)));
        MachineLoad machine = new MachineLoad(
                load, Cpus.parse(host.getOrDefault("cpusOnline", "0")).size());
        if (machine.isBusy()) {
            writer.markBusy();
        }
        warnings(machine, clockSpread(), host.getOrDefault("governor", "none")).forEach(writer::warn);
    }

    private static double rounded(double value) {
        return Math.round(value * 100) / 100.0;
    }

    static List<String> warnings(MachineLoad load, OptionalDouble clockSpread, String governor) {
        List<String> warnings = new ArrayList<>();
        if (load.isBusy()) {
            warnings.add("the machine was busy: " + load.describe());
        }
        if (clockSpread.orElse(1) > CLOCK_TOLERANCE) {
            warnings.add(String.format(
                    Locale.ROOT,
                    "the clock speed changed by %.0f%% between forks, so their results may differ too",
                    100 * (clockSpread.orElse(1) - 1)));
        }
        if (!governor.equals("performance") && !governor.equals("none")) {
            warnings.add("the CPU governor is " + governor
                    + ", so the clock speed may change; `cpupower frequency-set -g performance` steadies it");
        }
        return warnings;
    }

    private long foreignTicks() {
        // user, nice, system and steal; interrupts are left out, since a NIC's are our own doing.
        long all = sum(HostFacts.read("/proc/stat").orElse("").split("\\s+", 12), 1, 2, 3, 8);
        return all
                - ticks(ProcessHandle.current())
                - ownPeer.map(NoiseMonitor::ticks).orElse(0L);
    }

    /** A process's time with that of its ended children. The fields count from after its name, which may hold spaces. */
    private static long ticks(ProcessHandle process) {
        String stat = HostFacts.read("/proc/" + process.pid() + "/stat").orElse("");
        return sum(stat.substring(stat.lastIndexOf(')') + 1).strip().split(" ", -1), 11, 12, 13, 14);
    }

    private static long sum(String[] fields, int... indexes) {
        return IntStream.of(indexes)
                .filter(index -> index < fields.length)
                .mapToLong(index -> Long.parseLong(fields[index]))
                .sum();
    }
}
