package dev.verbsbench.bench.launcher.plan;

import dev.verbsbench.bench.launcher.boot.InstalledJdks;
import dev.verbsbench.results.BadInputException;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The JVMs of a run: each JDK with each set of options.
 *
 * @param all in the order given
 * @param baseline the one that the others are judged against
 */
public record Jvms(List<Jvm> all, Jvm baseline) {
    private static final Pattern LABELLED = Pattern.compile("([A-Za-z0-9][\\w.+-]{0,39})=(.*)", Pattern.DOTALL);

    /**
     * Resolves the user's choices.
     *
     * @param jdks each {@code [LABEL=]PATH} or {@code all}; none means {@code -jvm}, or else this JDK
     * @param variants each {@code LABEL=OPTIONS}
     * @param baseline a path or a label; a path that is not among the JDKs is added to them
     */
    public static Jvms of(List<String> jdks, List<String> variants, @Nullable String baseline, JmhArguments jmh) {
        if (!jdks.isEmpty() && jmh.getJvm().hasValue()) {
            throw new BadInputException("-jvm and --jdk both choose the JDK; use --jdk alone, once for each");
        }
        List<String> wanted = new ArrayList<>();
        for (String jdk : jdks.isEmpty() ? List.of(jmh.getJvm().orElse(System.getProperty("java.home"))) : jdks) {
            wanted.addAll(
                    jdk.equals("all")
                            ? InstalledJdks.from(InstalledJdks.OLDEST_FOR_FORKS).stream()
                                    .map(Path::toString)
                                    .toList()
                            : List.of(jdk));
        }
        boolean byPath = baseline != null && (baseline.contains("/") || Files.exists(Path.of(baseline, "bin", "java")));
        Path baselineJava = baseline != null && byPath ? launcher(baseline) : null;
        if (baselineJava != null
                && wanted.stream().noneMatch(jdk -> launcher(split(jdk)[1]).equals(baselineJava))) {
            wanted.addFirst(baselineJava.toString());
        }

        Map<String, Jvm> byLabel = new LinkedHashMap<>();
        for (String jdk : wanted) {
            for (String variant : variants.isEmpty() ? List.of("") : variants) {
                Jvm jvm = resolve(jdk, variant, wanted.size() > 1, sharedOptions(jmh));
                String label = jvm.label();
                for (int copy = 2; byLabel.containsKey(label); copy++) {
                    label = jvm.label() + "-" + copy;
                }
                byLabel.put(label, jvm.labelled(label));
            }
        }
        List<Jvm> all = List.copyOf(byLabel.values());
        // Of JDKs that the user has not put in order, the baseline is one that has every row.
        boolean unordered = jdks.equals(List.of("all"));
        return new Jvms(
                all,
                all.stream()
                        .filter(jvm -> (baseline == null && (!unordered || jvm.hasFfm()))
                                || jvm.java().equals(baselineJava)
                                || jvm.label().equals(baseline))
                        .findFirst()
                        .orElseThrow(() -> new BadInputException("--baseline-jdk " + baseline
                                + " is neither a JDK's path nor one of: " + String.join(", ", byLabel.keySet()))));
    }

    /** The options that JMH gives every fork: the user's, or else those of this JVM. */
    public static List<String> mainOptions(JmhArguments jmh) {
        return List.copyOf(jmh.getJvmArgs()
                .orElseGet(() -> ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                        .filter(option -> !option.startsWith("-Dverbsbench.rerun="))
                        .toList()));
    }

    public static List<String> sharedOptions(JmhArguments jmh) {
        return Stream.of(
                        jmh.getJvmArgsPrepend().orElse(List.of()),
                        mainOptions(jmh),
                        jmh.getJvmArgsAppend().orElse(List.of()))
                .flatMap(Collection::stream)
                .toList();
    }

    private static Jvm resolve(String jdk, String variant, boolean severalJdks, List<String> shared) {
        String[] named = split(jdk);
        String[] tuned = split(variant);
        if (!variant.isEmpty() && tuned[0].isEmpty()) {
            throw new BadInputException("--jvm-variant '" + variant
                    + "' has no label; write LABEL=OPTIONS, such as 'serial=-XX:+UseSerialGC' or 'default='");
        }
        List<String> options =
                tuned[1].isBlank() ? List.of() : List.of(tuned[1].strip().split("\\s+"));
        Stream.concat(shared.stream(), options.stream())
                .filter(option -> option.startsWith("-Dverbsbench."))
                .findFirst()
                .ifPresent(option -> {
                    throw new BadInputException(option + " would have no effect, since a fork takes its settings from"
                            + " the launcher; leave it out, and use --help's options or -p");
                });
        Jvm jvm = Jvm.inspect(launcher(named[1]), options, shared);
        String label = named[0].isEmpty() ? jvm.version().replaceFirst("-internal$", "") : named[0];
        if (tuned[0].isEmpty()) {
            return jvm.labelled(label);
        }
        return jvm.labelled(severalJdks || !named[0].isEmpty() ? label + "+" + tuned[0] : tuned[0]);
    }

    /** The label, which may be empty, and the rest. */
    private static String[] split(String text) {
        Matcher labelled = LABELLED.matcher(text);
        return labelled.matches() ? new String[] {labelled.group(1), labelled.group(2)} : new String[] {"", text};
    }

    private static Path launcher(String place) {
        List<Path> candidates = new ArrayList<>(List.of(Path.of(place), InstalledJdks.java(Path.of(place))));
        if (!place.contains("/")) {
            Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
                    .forEach(bin -> candidates.add(Path.of(bin, place)));
        }
        try {
            for (Path candidate : candidates) {
                if (Files.isRegularFile(candidate) && Files.isExecutable(candidate)) {
                    return candidate.toRealPath();
                }
            }
        } catch (IOException e) {
            throw new BadInputException("cannot read " + place + ": " + e.getMessage());
        }
        throw new BadInputException("'" + place + "' is neither a JDK's home nor a java launcher; installed are: "
                + InstalledJdks.from(InstalledJdks.OLDEST_FOR_FORKS));
    }
}
