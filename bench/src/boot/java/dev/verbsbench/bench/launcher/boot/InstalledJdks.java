package dev.verbsbench.bench.launcher.boot;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds JDKs in the usual places, without starting any. */
public final class InstalledJdks {
    /** The first release in which the foreign function API is final. */
    public static final int OLDEST_FOR_LAUNCHER = 22;

    /** The oldest release that benchmarks can be measured on. */
    public static final int OLDEST_FOR_FORKS = 17;

    private static final Pattern VERSION = Pattern.compile("JAVA_VERSION=\"(?:1\\.)?(\\d{1,4})");

    private InstalledJdks() {}

    /** The homes of the JDKs of that feature release or later, oldest first. */
    public static List<Path> from(int oldest) {
        Set<Path> homes =
                new TreeSet<>(Comparator.comparingInt(InstalledJdks::feature).thenComparing(Comparator.naturalOrder()));
        for (File candidate : candidates()) {
            for (String inside : List.of("", "lib/jvm", "Contents/Home")) {
                try {
                    Path home = new File(candidate, inside).toPath().toRealPath();
                    if (feature(home) >= oldest && java(home).toFile().canExecute()) {
                        homes.add(home);
                    }
                } catch (IOException | InvalidPathException e) {
                    // Most candidates do not exist.

                }
            }
        }
        return new ArrayList<>(homes);
    }

    public static Path java(Path home) {
        return home.resolve("bin").resolve(File.separatorChar == '\\' ? "java.exe" : "java");
    }

    private static List<File> candidates() {
        List<File> candidates = new ArrayList<>();
        candidates.add(new File(System.getProperty("java.home")));
        System.getenv().forEach((name, value) -> {
            if (name.matches("JAVA\\d*_HOME.*|CONDA_PREFIX")) {
                candidates.add(new File(value));
            }
        });
        for (String bin : System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1)) {
            try {
                candidates.add(new File(new File(bin, "java").getCanonicalFile().getParent(), ".."));
            } catch (IOException e) {
                // An unreadable entry of PATH holds no JDK for us.

            }
        }
        String user = System.getProperty("user.home");
        String cache = System.getenv().getOrDefault("XDG_CACHE_HOME", user + "/.cache");
        for (String parent : List.of(
                "/usr/lib/jvm",
                "/usr/java",
                "/opt",
                "/opt/java",
                "/Library/Java/JavaVirtualMachines",
                user + "/.sdkman/candidates/java",
                user + "/.jdks",
                cache + "/verbsbench")) {
            File[] children = new File(parent).listFiles();
            if (children != null) {
                candidates.addAll(Arrays.asList(children));
            }
        }
        return candidates;
    }

    private static int feature(Path home) {
        try {
            Matcher version = VERSION.matcher(Files.readString(home.resolve("release")));
            return version.find() ? Integer.parseInt(version.group(1)) : 0;
        } catch (IOException e) {
            return 0;
        }
    }
}
