package dev.verbsbench.bench.launcher.plan;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.verbsbench.bench.fork.BindingCheck;
import dev.verbsbench.bench.olderjdk.ConvertedJar;
import dev.verbsbench.bench.process.Folders;
import dev.verbsbench.bench.process.ShutdownHook;
import dev.verbsbench.fixtures.Deadline;
import dev.verbsbench.fixtures.FixtureException;
import dev.verbsbench.fixtures.Owner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Runs {@link BindingCheck} under a deadline, in a JVM with the options of the forks, which the user's code may need. */
public final class CheckJvm {
    private static final int LONGEST_MESSAGE = 600;

    private final Jvm jvm;
    private final JmhArguments jmh;
    private final Duration limit;

    public CheckJvm(Jvm jvm, JmhArguments jmh, Duration limit) {
        this.jvm = jvm;
        this.jmh = jmh;
        this.limit = limit;
    }

    /** Returns the report of a check that passed. Otherwise throws {@link FixtureException} with the step and the cause. */
    public BindingCheck.Report run(List<String> flags, List<String> arguments) {
        try (Owner owner = new Owner();
                ShutdownHook _ = new ShutdownHook(owner::close)) {
            Path folder = Files.createTempDirectory("verbsbench-binding");
            owner.own(() -> Folders.delete(folder));
            Path log = folder.resolve("output");
            Process process = new ProcessBuilder(command(folder, flags, arguments))
                    .redirectErrorStream(true)
                    .redirectOutput(log.toFile())
                    .start();
            owner.own(() -> kill(process));
            boolean inTime = process.waitFor(limit.toNanos(), TimeUnit.NANOSECONDS);
            BindingCheck.Report report = BindingCheck.Report.in(folder);
            String problem = report.problem();
            if (!report.ended()) {
                problem = inTime
                        ? ending(process, log)
                        : "it did not finish within " + limit.toSeconds() + " s (" + Deadline.VARIABLE
                                + " scales this limit)";
            }
            if (problem != null) {
                throw new FixtureException(report.step() + " failed: " + oneLine(problem));
            }
            return report;
        } catch (IOException e) {
            throw new FixtureException("cannot start a JVM to check it: " + e.getMessage(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new FixtureException("interrupted while checking it", e);
        }
    }

    private List<String> command(Path folder, List<String> flags, List<String> arguments) {
        List<String> command = new ArrayList<>(List.of(jvm.java().toString()));
        command.addAll(Jvm.quietFlags(jvm.feature()));
        command.addAll(jvm.withoutAgents(Jvms.sharedOptions(jmh)));
        command.addAll(flags);
        String classPath = System.getProperty("java.class.path");
        command.addAll(List.of(
                "-Djava.io.tmpdir=" + folder,
                "-XX:ErrorFile=" + folder.resolve("crash.log"),
                "-XX:-CreateCoredumpOnCrash",
                "-cp",
                jvm.hasFfm() ? classPath : ConvertedJar.prependTo(classPath, folder.resolve("older-jdk.jar")),
                BindingCheck.class.getName(),
                folder.toString()));
        command.addAll(arguments);
        return command;
    }

    private static String ending(Process process, Path log) throws IOException {
        CrashMessage crash = new CrashMessage();
        try (Stream<String> lines = Files.lines(log, ISO_8859_1)) {
            String last = lines.peek(crash::read)
                    .filter(line -> !line.isBlank())
                    .reduce("", (_, line) -> " after printing: " + line);
            return "its JVM " + crash.take().orElse("ended with status " + process.exitValue() + last);
        }
    }

    /** The text may be the user's code's own. */
    static String oneLine(String text) {
        String line = text.replaceAll("\\p{Cc}+", " ");
        return line.length() > LONGEST_MESSAGE ? line.substring(0, LONGEST_MESSAGE) + "..." : line;
    }

    private static void kill(Process process) throws InterruptedException {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        boolean _ = process.destroyForcibly().waitFor(Deadline.limit().toNanos(), TimeUnit.NANOSECONDS);
    }
}
