package dev.verbsbench.bench.launcher.run;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.verbsbench.bench.binding.BindingJar;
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
    private final Map<Jvm, List<BindingJar>> accepted = new HashMap<>();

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
        List<BindingJar> others = accepted.computeIfAbsent(jvm, _ -> new ArrayList<>());
        Optional<String> cause = Optional.ofNullable(plan.jars().unloadable().get(jar.label()))
                .or(() -> prove(List.of(jar), jvm))
                .or(() -> others.isEmpty() || !settings.paired() ? Optional.empty() : conflict(jar, others, jvm));
        if (cause.isEmpty()) {
            others.add(jar);
        }
        return cause;
    }

    private Optional<String> conflict(BindingJar jar, List<BindingJar> others, Jvm jvm) {
        return others.stream()
                .flatMap(other -> commonDependency(jar.path(), other.path()).stream())
                .findFirst()
                .map(library -> "the dynamic linker would give both the same " + library
                        + "; link that statically into the library that needs it")
                .or(() -> prove(Stream.concat(others.stream(), Stream.of(jar)).toList(), jvm))
                .map(cause -> "it cannot share a JVM with "
                        + String.join(
                                ", ", others.stream().map(BindingJar::label).toList()) + ": " + cause);
    }

    private Optional<String> prove(List<BindingJar> jars, Jvm jvm) {
        settings.publish(true, ForkTask.PLAIN);
        try {
            // A wait for a completion must run out first, since it tells more.
            new CheckJvm(jvm, plan.jmh(), Deadline.limit().multipliedBy(2L + jars.size()))
                    .run(
                            List.of("-D" + ForkSettings.PROPERTY + "=" + settings.file()),
                            Stream.concat(
                                            Stream.of(BindingCheck.PROVE),
                                            jars.stream().map(BindingJar::label))
                                    .toList());
            return Optional.empty();
        } catch (FixtureException e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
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
                if (name.matches(".+\\.so[.\\d]*")) {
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
