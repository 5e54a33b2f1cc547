package dev.verbsbench.bench.launcher.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.verbsbench.bench.fork.InjectedCost;
import dev.verbsbench.bench.launcher.boot.InstalledJdks;
import dev.verbsbench.fixtures.Deadline;
import dev.verbsbench.fixtures.Owner;
import dev.verbsbench.results.BadInputException;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A JDK with options of its own, on which the rows run.
 *
 * @param label what results call it
 * @param java its launcher
 * @param options the user's options for it
 * @param version its {@code java.version}
 * @param feature its feature release
 * @param vm its virtual machine's name and version
 * @param injected the self-check's known cost
 */
public record Jvm(
        String label, Path java, List<String> options, String version, int feature, String vm, InjectedCost injected) {
    private static final String UNSAFE_FLAG = "--sun-misc-unsafe-memory-access";

    /** Starts the JDK once, with these options, so that one that cannot run is refused before anything is measured. */
    static Jvm inspect(Path java, List<String> options, List<String> shared) {
        if (options.isEmpty() && isRunning(java, shared)) {
            return of(java, options, name -> System.getProperty(name, ""));
        }
        Jvm plain = describe(java, List.of(), options);
        if (plain.feature < InstalledJdks.OLDEST_FOR_FORKS) {
            throw new BadInputException(java + " is Java " + plain.version + ", and the benchmarks need "
                    + InstalledJdks.OLDEST_FOR_FORKS + " or later; leave it out");
        }
        List<String> tried = plain.withoutAgents(shared);
        return tried.isEmpty() ? plain : describe(java, tried, options);
    }

    /** The shared options and its own, for a JVM that is no fork. An agent may wait for a debugger, or write a recording. */
    List<String> withoutAgents(List<String> shared) {
        return Stream.concat(known(shared).stream(), options.stream())
                .filter(option -> !option.matches("-(agent|javaagent|Xrun|XX:StartFlight).*"))
                .toList();
    }

    /** Whether this JVM is that JDK with those options, which shows that it starts. */
    private static boolean isRunning(Path java, List<String> options) {
        return java.equals(InstalledJdks.java(Path.of(System.getProperty("java.home"))))
                && ManagementFactory.getRuntimeMXBean().getInputArguments().containsAll(options);
    }

    /** The options without any that this release would refuse and that only silence warnings. */
    public List<String> known(Collection<String> flags) {
        return flags.stream()
                .filter(flag -> feature >= 23 || !flag.startsWith(UNSAFE_FLAG))
                .filter(flag -> feature >= 24 || !flag.startsWith("--illegal-native-access"))
                .toList();
    }

    /** What a JVM of that release needs to call native code, and to run JMH, without warnings. */
    public static List<String> quietFlags(int feature) {
        String access = "--enable-native-access=ALL-UNNAMED";
        return feature >= 23 ? List.of(access, UNSAFE_FLAG + "=allow") : List.of(access);
    }

    /** Whether it has FFM, and loads the jar's classes as they are. */
    public boolean hasFfm() {
        return feature >= InstalledJdks.OLDEST_FOR_LAUNCHER;
    }

    Jvm labelled(String text) {
        return new Jvm(text, java, options, version, feature, vm, injected);
    }

    /** The same, with a cost added to each operation of the binding. */
    public Jvm with(InjectedCost cost) {
        return new Jvm(label, java, options, version, feature, vm, cost);
    }

    private static Jvm describe(Path java, List<String> tried, List<String> options) {
        List<String> command = new ArrayList<>(List.of(java.toString()));
        command.addAll(tried);
        command.addAll(List.of("-XshowSettings:properties", "-version"));
        String output =
                output(command, java + (tried.isEmpty() ? " does not start" : " refuses " + String.join(" ", tried)));
        return of(java, options, name -> property(output, name));
    }

    private static Jvm of(Path java, List<String> options, UnaryOperator<String> properties) {
        String release = properties.apply("java.specification.version").replaceFirst("^1\\.", "");
        if (!release.matches("\\d{1,4}")) {
            throw new BadInputException(
                    java + " does not answer like a java launcher; name a JDK's home or its bin/java");
        }
        String version = properties.apply("java.version");
        return new Jvm(
                version,
                java,
                options,
                version,
                Integer.parseInt(release),
                properties.apply("java.vm.name") + " " + properties.apply("java.vm.version"),
                InjectedCost.NONE);
    }

    private static String property(String output, String name) {
        Matcher line = Pattern.compile("^\\s+" + Pattern.quote(name) + " = (.*)$", Pattern.MULTILINE)
                .matcher(output);
        return line.find() ? line.group(1) : "";
    }

    private static String output(List<String> command, String complaint) {
        try (Owner owner = new Owner()) {
            Path log = Files.createTempFile("verbsbench-jdk", ".log");
            log.toFile().deleteOnExit();
            owner.own(() -> Files.deleteIfExists(log));
            Process process = new ProcessBuilder(command)
                    .redirectErrorStream(true)
                    .redirectOutput(log.toFile())
                    .start();
            owner.own(process::destroyForcibly);
            if (!process.waitFor(Deadline.limit().toNanos(), TimeUnit.NANOSECONDS)) {
                throw new BadInputException(complaint + ": it did not finish " + Deadline.passed());
            }
            String output = new String(Files.readAllBytes(log), UTF_8);
            if (process.exitValue() != 0) {
                throw new BadInputException(
                        complaint + ": " + output.lines().limit(2).collect(Collectors.joining(" ")));
            }
            return output;
        } catch (IOException e) {
            throw new BadInputException(complaint + ": " + e.getMessage());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new BadInputException(complaint + ": interrupted");
        }
    }
}
