package dev.verbsbench.bench.fork;

import dev.verbsbench.bench.binding.BindingJar;
import dev.verbsbench.bench.binding.BindingJarLoader;
import dev.verbsbench.bench.binding.Verb;
import dev.verbsbench.bench.fork.proof.BindingProof;
import dev.verbsbench.bench.host.HostFacts;
import dev.verbsbench.bindings.VerbsException;
import dev.verbsbench.fixtures.Adapter;
import dev.verbsbench.fixtures.FixtureException;
import dev.verbsbench.fixtures.Owner;
import dev.verbsbench.spi.VerbsBinding;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A JVM in which a user's binding is described or proved, so that its crash or hang cannot end the launcher. */
public final class BindingCheck {
    /** Followed by a jar. */
    public static final String DESCRIBE = "describe";

    /** Followed by the labels of jars in the {@link ForkSettings}, which are then loaded together. */
    public static final String PROVE = "prove";

    private static final String LOADING = "loading it";

    private final Path folder;
    private String step = LOADING;

    /**
     * How far the JVM came. It is written before each step, and at the end.
     *
     * @param step the latest that began
     * @param ended whether the check came to its end, with or without a problem
     * @param problem why the step failed
     * @param name the binding's own, if it was described
     * @param verbs those that it implements, if it was described
     * @param libraries the paths of the native libraries that a proof ended with, by checksum
     */
    public record Report(
            String step,
            boolean ended,
            @Nullable String problem,
            String name,
            List<Verb> verbs,
            Map<String, String> libraries) {
        private static Report bare(String step, boolean ended, @Nullable String problem) {
            return new Report(step, ended, problem, "", List.of(), Map.of());
        }

        public static Report in(Path folder) {
            return Files.exists(file(folder))
                    ? ForkFiles.read(file(folder), Report.class)
                    : bare("starting its JVM", false, null);
        }

        private static Path file(Path folder) {
            return folder.resolve("check.json");
        }
    }

    private BindingCheck(Path folder) {
        this.folder = folder;
    }

    /** Takes a folder for its report and the native libraries, and then {@link #DESCRIBE} or {@link #PROVE}. */
    public static void main(String[] args) {
        LauncherWatch.start();
        BindingCheck check = new BindingCheck(Path.of(args[0]));
        Report report;
        try {
            report = args[1].equals(DESCRIBE)
                    ? check.describe(Path.of(args[2]))
                    : check.prove(List.of(args).subList(2, args.length));
        } catch (RuntimeException | Error e) {
            boolean ours = e instanceof FixtureException || e instanceof VerbsException;
            report = Report.bare(check.step, true, ours ? e.getMessage() : "it threw " + e);
        }
        check.write(report);
        // Nothing is closed, since the binding may have left a queue locked or a thread running.
        Runtime.getRuntime().halt(0);
    }

    private Report describe(Path jar) {
        begin(LOADING);
        VerbsBinding binding = BindingJarLoader.load(jar, folder);
        List<Verb> verbs = Verb.of(binding);
        if (verbs.isEmpty()) {
            throw new FixtureException(binding.getClass().getName() + " overrides none of VerbsBinding's verbs");
        }
        String name = binding.name();
        return new Report(step, true, null, name == null ? "" : name, verbs, Map.of());
    }

    private Report prove(List<String> labels) {
        ForkSettings settings = ForkSettings.current();
        begin(LOADING);
        List<VerbsBinding> bindings = new ArrayList<>();
        for (BindingJar jar : settings.bindingJars()) {
            if (labels.contains(jar.label())) {
                bindings.add(jar.load(folder));
            }
        }
        begin("opening the device");
        Owner owner = new Owner();
        Adapter adapter = owner.own(Adapter.open(settings.device()));
        bindings.forEach(binding -> BindingProof.run(binding, owner, adapter, this::begin));
        return new Report(step, true, null, "", List.of(), mappedLibraries());
    }

    /** Without the JDK's own, and those whose files are gone. */
    private static Map<String, String> mappedLibraries() {
        String jdk = System.getProperty("java.home") + "/";
        Map<String, String> found = new HashMap<>();
        HostFacts.read("/proc/self/maps")
                .orElse("")
                .lines()
                .filter(line -> line.matches("\\S+ r.x. [^/]*/.*"))
                .map(line -> line.substring(line.indexOf('/')))
                .distinct()
                .filter(file -> !file.startsWith(jdk) && new File(file).isFile())
                .forEach(file -> found.put(BindingJar.checksum(Path.of(file)), file));
        return found;
    }

    private void begin(String next) {
        step = next;
        write(Report.bare(step, false, null));
    }

    private void write(Report report) {
        ForkFiles.write(Report.file(folder), report);
    }
}
