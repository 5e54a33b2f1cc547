package dev.verbsbench.bench.fork.counters;

import dev.verbsbench.bench.ethernet.RawPackets;
import dev.verbsbench.bench.fork.Declaration;
import dev.verbsbench.bench.host.HostFacts;
import dev.verbsbench.fixtures.Adapter;
import dev.verbsbench.fixtures.DeviceChoice;
import dev.verbsbench.fixtures.FixtureException;
import dev.verbsbench.fixtures.Owner;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The counters of one port in sysfs.
 *
 * @param name the device and port, for messages
 * @param folder the port's folder, which need not exist
 */
public record PortCounters(String name, Path folder) {
    /** Beyond this, waiting for fresh values would take longer than measuring. */
    private static final long MAX_LIFESPAN_MILLIS = 1000;

    /** The kernel keeps time in ticks, of 10 ms at most. */
    private static final long TICK_MILLIS = 10;

    private static final String LIFESPAN = "lifespan";

    /** Takes a choice that has been made. Like libibverbs, it looks for sysfs at {@code SYSFS_PATH}. */
    public static PortCounters of(DeviceChoice device) {
        String sysfs = Objects.requireNonNullElse(System.getenv("SYSFS_PATH"), "/sys");
        return new PortCounters(
                device.name() + " port " + device.port(),
                Path.of(sysfs, "class/infiniband/" + device.name() + "/ports/" + device.port()));
    }

    /** Those of the port that a benchmark of that full name uses, which for raw Ethernet may not be the run's. */
    public static PortCounters of(DeviceChoice run, String benchmark) {
        if (!Declaration.of(benchmark).requires().ethernet()) {
            return of(run);
        }
        try (Owner owner = new Owner()) {
            return of(RawPackets.beside(owner, owner.own(Adapter.open(run))).choice());
        }
    }

    /** Refuses a port that cannot give the change over an iteration. */
    void require() {
        if (lifespan() > MAX_LIFESPAN_MILLIS) {
            throw new FixtureException("the kernel refreshes the counters of " + name + " only every " + lifespan()
                    + " ms; write at most " + MAX_LIFESPAN_MILLIS + " to " + lifespanFile());
        }
        if (read().values().isEmpty()) {
            throw new FixtureException(
                    name + " has no counters in " + folder + "; leave out -prof port, or choose another --device");
        }
    }

    /** First waits out the kernel's cache of hw_counters, so that everything up to the call is counted. */
    CounterValues read() {
        long lifespan = Math.min(lifespan(), MAX_LIFESPAN_MILLIS);
        try {
            Thread.sleep(lifespan == 0 ? 0 : lifespan + TICK_MILLIS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        Map<String, Long> values = new TreeMap<>();
        for (String part : List.of("counters", "hw_counters")) {
            String[] files = folder.resolve(part).toFile().list();
            for (String file : files == null ? new String[0] : files) {
                number(folder.resolve(part).resolve(file)).ifPresent(value -> values.putIfAbsent(file, value));
            }
        }
        values.remove(LIFESPAN);
        return new CounterValues(values);
    }

    private long lifespan() {
        return Math.max(0, number(lifespanFile()).orElse(0L));
    }

    private Path lifespanFile() {
        return folder.resolve("hw_counters").resolve(LIFESPAN);
    }

    /** A counter that the device lacks fails to read, or reads as "N/A (no PMA)". */
    private static Optional<Long> number(Path file) {
        try {
            return HostFacts.read(file.toString()).map(String::strip).map(Long::parseUnsignedLong);
        } catch (NumberFormatException e) {
            return Optional.empty();
        }
    }
}
