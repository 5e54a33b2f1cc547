package dev.verbsbench.bench.tools.raweth;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.verbsbench.bench.fork.Probe;
import dev.verbsbench.bench.launcher.plan.Fit;
import dev.verbsbench.bench.launcher.plan.PlannedRow;
import dev.verbsbench.bench.launcher.plan.Selection;
import dev.verbsbench.bench.launcher.plan.Suite;
import dev.verbsbench.fixtures.internal.device.Adapter;
import dev.verbsbench.fixtures.internal.device.DeviceChoice;
import dev.verbsbench.results.BadInputException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine;

/** Checks, in one JVM in the guest, what the command and the benchmarks say of Soft-RoCE, with and without CAP_NET_RAW. */
public final class GuestRawEth {
    private static final int CAPABILITY_VERSION_3 = 0x20080522;
    private static final int CAP_NET_RAW = 13;

    private GuestRawEth() {}

    public static void main(String[] args) throws Throwable {
        refused("rxe0 has no raw packet queue pairs");
        giveUpNetRaw();
        refused("need CAP_NET_RAW");
    }

    private static void refused(String reason) {
        CommandLine line = RawEthCommand.create();
        line.parseArgs("--server", "-d", "rxe0", "-B", "02:00:00:00:00:02", "--wait", "1");
        try {
            throw new AssertionError("raw-eth ran, and exited "
                    + line.<RawEthCommand>getCommand().call());
        } catch (BadInputException e) {
            require("raw-eth", String.valueOf(e.getMessage()), reason);
        }
        try (Adapter adapter = Adapter.open(new DeviceChoice("rxe0", null, null))) {
            Probe probe = new Probe(adapter, null, adapter.maxDepth(), 1, null, Optional.empty());
            for (PlannedRow row : Selection.of(List.of("RawEth", "-p", "binding=ffm"), Suite.QUICK, false)) {
                require(row.toString(), row.fit(probe) instanceof Fit.Skipped(String why) ? why : "runs", reason);
            }
        }
    }

    private static void require(String who, String said, String reason) {
        System.out.println(who + ": " + said);
        if (!said.contains(reason)) {
            throw new AssertionError("expected: " + reason);
        }
    }

    /** Takes the capability out of this thread's effective set. */
    private static void giveUpNetRaw() throws Throwable {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment header = arena.allocateFrom(JAVA_INT, CAPABILITY_VERSION_3, 0);
            MemorySegment sets = arena.allocate(JAVA_INT, 6);
            call("capget", header, sets);
            sets.set(JAVA_INT, 0, sets.get(JAVA_INT, 0) & ~(1 << CAP_NET_RAW));
            call("capset", header, sets);
        }
    }

    @SuppressWarnings("restricted")
    private static void call(String name, MemorySegment header, MemorySegment sets) throws Throwable {
        Linker linker = Linker.nativeLinker();
        int status = (int) linker.downcallHandle(
                        linker.defaultLookup().find(name).orElseThrow(),
                        FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS))
                .invokeExact(header, sets);
        if (status != 0) {
            throw new AssertionError(name + " failed");
        }
    }
}
