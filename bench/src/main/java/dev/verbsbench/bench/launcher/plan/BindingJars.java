package dev.verbsbench.bench.launcher.plan;

import dev.verbsbench.bench.binding.BindingJar;
import dev.verbsbench.bench.binding.BindingJarLoader;
import dev.verbsbench.bench.binding.Bindings;
import dev.verbsbench.bench.binding.Verb;
import dev.verbsbench.bench.command.Usage;
import dev.verbsbench.bench.fork.BindingCheck;
import dev.verbsbench.fixtures.Deadline;
import dev.verbsbench.fixtures.FixtureException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What {@code --binding-jar} adds to a run. None of the users' code runs in this JVM.
 *
 * @param all in the order given. One that does not load claims every verb, so that its rows are not skipped for lack of one
 * @param unloadable why those that do not load do not, by label
 * @param bindings the bundled bindings and these
 */
public record BindingJars(List<BindingJar> all, Map<String, String> unloadable, Bindings bindings) {
    private static final String LABEL = "[A-Za-z0-9][\\w.+-]{0,39}";
    private static final String LABEL_RULE = "up to 40 letters, digits and _.+-, starting with a letter or digit";

    /**
     * One {@code [LABEL=]FILE}.
     *
     * @param label null for the binding's own name
     * @param file as it was typed
     */
    public record Argument(@Nullable String label, Path file) {
        public static Argument parse(String text) {
            int equals = text.indexOf('=');
            boolean labelled = equals >= 0 && !Files.isRegularFile(Path.of(text));
            String label = labelled ? text.substring(0, equals) : null;
            Path file = Path.of(labelled ? text.substring(equals + 1) : text);
            Usage.require(
                    Files.isRegularFile(file),
                    "--binding-jar " + text + ": '" + file + "' is no file; give [LABEL=]FILE, with a jar as FILE");
            Usage.require(
                    label == null || label.matches(LABEL),
                    "--binding-jar " + text + ": a label has " + LABEL_RULE + "; choose another");
            return new Argument(label, file);
        }
    }

    /** Asks each jar for its name and verbs. */
    public static BindingJars of(List<String> typed, Jvms jvms, JmhArguments jmh) {
        List<Argument> arguments = typed.stream().map(Argument::parse).toList();

        List<String> taken = new ArrayList<>(Bindings.bundled().names());
        List<BindingJar> all = new ArrayList<>();
        Map<String, String> unloadable = new LinkedHashMap<>();
        for (Argument argument : arguments) {
            Path path = argument.file().toAbsolutePath();
            String checksum = Usage.checked(() -> BindingJar.checksum(path));
            String label = argument.label();
            List<Verb> verbs = List.of(Verb.values());
            int oldestJdk = BindingJarLoader.oldestJdk(path);
            try {
                BindingCheck.Report report = describe(path, oldestJdk, jvms, jmh);
                label = label == null ? report.name() : label;
                verbs = report.verbs();
            } catch (FixtureException e) {
                label = label == null ? afterFile(path, taken) : label;
                unloadable.put(label, String.valueOf(e.getMessage()));
            }
            String advice = "; give it a label, as in --binding-jar mine=" + argument.file();
            Usage.require(
                    label.matches(LABEL),
                    path + " calls itself '" + CheckJvm.oneLine(label) + "', and a name has " + LABEL_RULE + advice);
            Usage.require(!taken.contains(label), "another binding is named '" + label + "' already" + advice);
            taken.add(label);
            all.add(new BindingJar(label, path, checksum, verbs, oldestJdk));
        }
        return new BindingJars(List.copyOf(all), unloadable, Bindings.bundled().with(all, null));
    }

    /** Tries the JVMs from the newest on, since a jar may load on only some. Throws the first failure if it loads on none. */
    private static BindingCheck.Report describe(Path jar, int oldestJdk, Jvms jvms, JmhArguments jmh) {
        List<Jvm> newEnough = jvms.all().stream()
                .filter(jvm -> jvm.feature() >= oldestJdk)
                .sorted(Comparator.comparingInt(Jvm::feature).reversed())
                .toList();
        List<FixtureException> failures = new ArrayList<>();
        for (Jvm jvm : newEnough) {
            try {
                return new CheckJvm(jvm, jmh, Deadline.limit())
                        .run(List.of(), List.of(BindingCheck.DESCRIBE, jar.toString()));
            } catch (FixtureException e) {
                failures.add(e);
            }
        }
        throw failures.isEmpty()
                ? new FixtureException("it needs JDK " + oldestJdk
                        + " or later; name one with --jdk, or compile it with an older --release")
                : failures.getFirst();
    }

    /** A name for a jar that could not give its own. */
    private static String afterFile(Path jar, List<String> taken) {
        String stem = jar.getFileName().toString().replaceFirst("\\.jar$", "");
        String name = stem;
        for (int number = 1; !name.matches(LABEL) || taken.contains(name); number++) {
            name = "jar-" + number;
        }
        return name;
    }

    public boolean has(String label) {
        return all.stream().anyMatch(jar -> jar.label().equals(label));
    }

    /** The start of a message about a binding that gets no row timed. */
    public static String refusal(BindingJar jar, String cause) {
        return "the binding " + jar.label() + " (" + jar.path() + ") is refused, because " + cause;
    }
}
