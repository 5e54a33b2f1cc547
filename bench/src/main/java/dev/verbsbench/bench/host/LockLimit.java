package dev.verbsbench.bench.host;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * How much memory a process may lock, which is how much it may register.
 *
 * @param soft the limit in force, in bytes
 * @param hard what the user may raise it to
 * @param exempt whether CAP_IPC_LOCK lifts it
 */
public record LockLimit(long soft, long hard, boolean exempt) {
    public static final long UNLIMITED = Long.MAX_VALUE;

    private static final int CAP_IPC_LOCK = 14;
    private static final Pattern LINE = Pattern.compile("Max locked memory +(\\S+) +(\\S+)");

    public static LockLimit ofThisProcess() {
        return parse(
                HostFacts.read("/proc/self/limits").orElse(""),
                HostFacts.field("/proc/self/status", "CapEff").orElse("0"),
                HostFacts.read("/proc/self/uid_map").orElse("0 0 4294967295"));
    }

    /** The capability counts only in the first user namespace, so not for the root of a rootless container. */
    static LockLimit parse(String limits, String capabilities, String users) {
        boolean exempt = (Long.parseUnsignedLong(capabilities, 16) >>> CAP_IPC_LOCK & 1) != 0
                && users.matches("0 +0 +4294967295");
        Matcher line = LINE.matcher(limits);
        return line.find()
                ? new LockLimit(bytes(line.group(1)), bytes(line.group(2)), exempt)
                : new LockLimit(UNLIMITED, UNLIMITED, exempt);
    }

    private static long bytes(String text) {
        return text.matches("\\d{1,18}") ? Long.parseLong(text) : UNLIMITED;
    }

    public long allowed() {
        return exempt ? UNLIMITED : soft;
    }
}
