package dev.verbsbench.bench.launcher.plan;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Picks the signal and the frame from the lines that HotSpot prints when it crashes. */
public final class CrashMessage {
    private static final Pattern SIGNAL = Pattern.compile("#  (SIG[A-Z]+) \\(0x");
    private static final Pattern FRAME = Pattern.compile("^# [CJjVv] +(\\S.*)");

    private String signal = "";
    private String frame = "";

    public synchronized void read(String line) {
        Matcher signalled = SIGNAL.matcher(line);
        Matcher problematic = FRAME.matcher(line);
        if (signalled.find()) {
            signal = " with " + signalled.group(1);
        } else if (problematic.find()) {
            frame = " in " + problematic.group(1).strip().replaceAll(" +", " ");
        }
    }

    /** What the lines since the last call have shown, such as "crashed with SIGSEGV in [libx.so+0x10] f+0x4". */
    public synchronized Optional<String> take() {
        String found = signal + frame;
        signal = "";
        frame = "";
        return found.isEmpty() ? Optional.empty() : Optional.of("crashed" + found);
    }
}
