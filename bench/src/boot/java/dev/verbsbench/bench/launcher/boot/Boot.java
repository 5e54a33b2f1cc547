package dev.verbsbench.bench.launcher.boot;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/** Starts verbsbench here, or on the newest installed JDK when this one is too old. */
public final class Boot {
    private static final String RERUN = "verbsbench.rerun";
    private static final int BAD_USAGE = 2;
    private static final int FAILED = 3;

    private Boot() {}

    public static void main(String[] args) throws InterruptedException {
        int feature = Runtime.version().feature();
        if (feature >= InstalledJdks.OLDEST_FOR_LAUNCHER) {
            try {
                Class.forName("dev.verbsbench.bench.launcher.cli.Main")
                        .getMethod("main", String[].class)
                        .invoke(null, (Object) args);
            } catch (ReflectiveOperationException | Error e) {
                // Left to the JVM, this would be exit 1, which means a regression.
                System.err.println("verbsbench: cannot go on: " + Objects.requireNonNullElse(e.getCause(), e));
                System.exit(FAILED);
            }
            return;
        }
        System.exit(elsewhere(feature, InstalledJdks.from(InstalledJdks.OLDEST_FOR_LAUNCHER), args));
    }

    /** Runs the jar on the last of {@code homes}, and returns the exit status. */
    static int elsewhere(int feature, List<Path> homes, String[] args) throws InterruptedException {
        String need =
                "verbsbench needs Java " + InstalledJdks.OLDEST_FOR_LAUNCHER + " or later, and this is Java " + feature;
        if (homes.isEmpty() || Boolean.getBoolean(RERUN)) {
            System.err.println(
                    need + ". Install a newer JDK, and point JAVA_HOME at it if it is not under /usr/lib/jvm.");
            return BAD_USAGE;
        }
        Path java = InstalledJdks.java(homes.get(homes.size() - 1));
        System.err.println(need + "; rerunning with " + java);
        try {
            return rerun(java, args);
        } catch (IOException e) {
            System.err.println("That JDK does not start (" + e.getMessage() + "). Run the jar with another.");
            return BAD_USAGE;
        }
    }

    private static int rerun(Path java, String[] args) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(java.toString(), "-D" + RERUN + "=true"));
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.addAll(List.of("-jar", System.getProperty("java.class.path")));
        command.addAll(Arrays.asList(args));
        Process child = new ProcessBuilder(command).inheritIO().start();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(child)));
        return child.waitFor();
    }

    /** Gives the child time to save what has finished. */
    private static void stop(Process child) {
        child.destroy();
        try {
            if (!child.waitFor(15, TimeUnit.SECONDS)) {
                child.destroyForcibly();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
