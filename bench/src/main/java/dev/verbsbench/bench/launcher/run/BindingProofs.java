package dev.verbsbench.bench.launcher.run;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.verbsbench.bench.binding.BindingJar;
import dev.verbsbench.bench.binding.BindingJarLoader;
import dev.verbsbench.bench.fork.BindingCheck;
import dev.verbsbench.bench.fork.ForkSettings;
import dev.verbsbench.bench.fork.ForkTask;
import dev.verbsbench.bench.launcher.plan.BindingJars;
import dev.verbsbench.bench.launcher.plan.CheckJvm;
import dev.verbsbench.bench.launcher.plan.Jvm;
import dev.verbsbench.bench.launcher.plan.Plan;
import dev.verbsbench.fixtures.Deadline;
import dev.verbsbench.fixtures.FixtureException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Has each user's binding proved once on each JVM: alone, and then beside those that will share its forks. */
final class BindingProofs {
    private final Plan plan;
    private final ForkSettings settings;
    private final Map<List<Object>, Optional<String>> refusals = new HashMap<>();
    private final Map<Jvm, List<Proved>> accepted = new HashMap<>();

    /** A jar, and the paths of the native libraries that it runs with when it is alone, by checksum. */
    private record Proved(BindingJar jar, Map<String, String> libraries) {}

    BindingProofs(Plan plan, ForkSettings settings) {
        this.plan = plan;
        this.settings = settings;
    }

    /** Why the binding must not be timed on that JVM, if it is a user's and must not. */
    Optional<String> refusal(String binding, Jvm jvm) {
        return plan.jars().all().stream()
                .filter(jar -> jar.label().equals(binding))
                .findFirst()
                .flatMap(jar -> refusals.computeIfAbsent(
                        List.of(jar, jvm), _ -> admit(jar, jvm).map(cause -> BindingJars.refusal(jar, cause))));
    }

    private Optional<String> admit(BindingJar jar, Jvm jvm) {
        String unloadable = plan.jars().unloadable().get(jar.label());
        if (unloadable != null) {
            return Optional.of(unloadable);
        }
        List<Proved> others = accepted.computeIfAbsent(jvm, _ -> new ArrayList<>());
        try {
            Proved alone = new Proved(jar, prove(List.of(jar), jvm));
            if (!others.isEmpty() && settings.paired()) {
                requireNoConflict(alone, others, jvm);
            }
            others.add(alone);
            return Optional.empty();
        } catch (FixtureException e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }

    private void requireNoConflict(Proved next, List<Proved> others, Jvm jvm) {
        List<Proved> all = Stream.concat(others.stream(), Stream.of(next)).toList();
        try {
            for (Proved other : others) {
                commonDependency(next.jar().path(), other.jar().path()).ifPresent(BindingProofs::refuseLibrary);
            }
            Map<String, String> together = prove(all.stream().map(Proved::jar).toList(), jvm);
            all.stream()
                    .flatMap(each -> each.libraries().entrySet().stream())
                    .filter(library -> !together.containsKey(library.getKey()))
                    .map(Map.Entry::getValue)
                    .findFirst()
                    .ifPresent(BindingProofs::refuseLibrary);
        } catch (FixtureException e) {
            List<String> labels =
                    others.stream().map(other -> other.jar().label()).toList();
            throw new FixtureException(
                    "it cannot share a JVM with " + String.join(", ", labels) + ": " + e.getMessage(), e);
        }
    }

    private static void refuseLibrary(String library) {
        throw new FixtureException("the dynamic linker would load only one of their builds of " + library
                + "; link that statically into the library that needs it");
    }

    /** Returns the libraries that the JVM had loaded by the end. */
    private Map<String, String> prove(List<BindingJar> jars, Jvm jvm) {
        settings.publish(true, ForkTask.PLAIN);
        // A wait for a completion must run out first, since it tells more.
        return new CheckJvm(jvm, plan.jmh(), Deadline.limit().multipliedBy(2L + jars.size()))
                .run(
                        List.of("-D" + ForkSettings.PROPERTY + "=" + settings.file()),
                        Stream.concat(
                                        Stream.of(BindingCheck.PROVE),
                                        jars.stream().map(BindingJar::label))
                                .toList())
                .libraries();
    }

    /**
     * A native library that differs between the jars, and that another of their libraries names. The dynamic linker resolves
     * such a name once for a process, so one build would run the other's code without any sign.
     */
    static Optional<String> commonDependency(Path first, Path second) {
        Map<String, String> ours = libraries(first);
        Map<String, String> theirs = libraries(second);
        return ours.keySet().stream()
                .filter(name -> theirs.containsKey(name) && !theirs.get(name).equals(ours.get(name)))
                .filter(name -> Stream.concat(ours.entrySet().stream(), theirs.entrySet().stream())
                        .anyMatch(other ->
                                !other.getKey().equals(name) && other.getValue().contains("\0" + name)))
                .findFirst();
    }

    /** Their bytes, by file name. */
    private static Map<String, String> libraries(Path jar) {
        Map<String, String> found = new HashMap<>();
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                String name = entry.getName().substring(entry.getName().lastIndexOf('/') + 1);
                if (BindingJarLoader.isLibrary(name)) {
                    try (InputStream in = zip.getInputStream(entry)) {
                        found.merge(name, new String(in.readAllBytes(), ISO_8859_1), String::concat);
                    }
                }
            }
        } catch (IOException e) {
            // The proof that follows reads the jar too, and names the cause.
        }
        return found;
    }
}
