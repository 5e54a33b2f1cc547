package dev.verbsbench.bench.host;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.verbsbench.fixtures.FixtureException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Lists of CPUs, and pinning a thread to one. */
@SuppressWarnings("restricted")
public final class Cpus {

    private static final ThreadLocal<Integer> PINNED = new InheritableThreadLocal<>();

    private Cpus() {}

    public static List<Integer> parse(String list) {
        return Ranges.parse(list, "CPUs").stream().distinct().toList();
    }

    public static String format(List<Integer> cpus) {
        return Ranges.format(cpus);
    }

    /** The CPUs that this process may run on. */
    public static List<Integer> allowed() {
        return HostFacts.field("/proc/self/status", "Cpus_allowed_list")
                .map(Cpus::parse)
                .orElse(List.of());
    }

    /** Parses a user's list, refusing CPUs that this process may not use. */
    public static List<Integer> parseAllowed(String list) {
        List<Integer> cpus = parse(list);
        if (!allowed().containsAll(cpus)) {
            throw new FixtureException("cannot run on CPUs " + list + "; choose from " + format(allowed()));
        }
        return cpus;
    }

    /** The allowed CPUs on a device's NUMA node, or all of them where it has none there. */
    public static List<Integer> near(String device) {
        return DeviceCpus.of(device).preferred(allowed());
    }

    /** One CPU of each core, from the last backwards, since the first CPUs get most of the interrupts. */
    public static List<Integer> separateCores(List<Integer> cpus) {
        Map<String, Integer> byCore = new LinkedHashMap<>();
        for (int cpu : cpus.reversed()) {
            String siblings = "/sys/devices/system/cpu/cpu" + cpu + "/topology/thread_siblings_list";
            byCore.putIfAbsent(HostFacts.read(siblings).orElse("cpu" + cpu), cpu);
        }
        return List.copyOf(byCore.values());
    }

    /** Pins only the calling thread, so that the JIT and the collector keep the other CPUs. */
    public static void pinThisThread(int cpu) {
        if (!setAffinity(List.of(cpu))) {
            throw new FixtureException("cannot pin a thread to CPU " + cpu + "; choose from " + format(allowed())
                    + ", or pass --cpu none");
        }
        PINNED.set(cpu);
    }

    /** A new thread inherits the pinning of the one that starts it, and would interrupt that one's measurement. This one does not. */
    public static Thread unpinnedThread(Runnable task) {
        return new Thread(() -> {
            leavePinnedCpu();
            task.run();
        });
    }

    private static void leavePinnedCpu() {
        Integer pinned = PINNED.get();
        if (pinned != null) {
            boolean _ = setAffinity(
                    allowed().stream().filter(cpu -> !cpu.equals(pinned)).toList());
            PINNED.remove();
        }
    }

    private static boolean setAffinity(List<Integer> cpus) {
        Linker linker = Linker.nativeLinker();
        MethodHandle setAffinity = linker.downcallHandle(
                linker.defaultLookup().find("sched_setaffinity").orElseThrow(),
                FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_LONG));
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment mask = arena.allocate(Ranges.MAX / Byte.SIZE, Long.BYTES);
            BitSet bits = new BitSet();
            cpus.forEach(bits::set);
            mask.copyFrom(MemorySegment.ofArray(bits.toByteArray()));
            return (int) setAffinity.invokeExact(0L, mask.byteSize(), mask.address()) == 0;
        } catch (Throwable t) {
            throw new FixtureException("cannot move a thread to CPUs " + format(cpus) + ": " + t, t);
        }
    }
}
