package dev.verbsbench.bench.jar;

import static org.assertj.core.api.Assertions.assertThat;

import dev.verbsbench.bench.process.DeviceContention;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Ways to catch a run of the jar at a known point, and to start it in a poor setting. */
final class Faults {
    /** Only the second row needs a peer. Each fork lasts long enough to be caught. */
    static final String THREE_ROWS =
            "NativeCall PollCq.empty PostPoll -p binding=c -p batch=1 -f 1 -wi 0 -i 1 -r 1s --no-pairing --device builtin";

    /** A fork connects in its first iteration, so after a warm-up the timed ones are all traffic. */
    static final String CONNECTED = " -p binding=c -p batch=1 -wi 1 -w 1ms --no-pairing --device builtin";

    private Faults() {}

    /** Starts a run whose one timed iteration outlasts any test, and waits until it is in that iteration. */
    static Jar.Launch measuring(Jar jar, String rows, String out) throws IOException {
        Jar.Launch run = jar.start(rows + CONNECTED + " -f 1 -i 1 -r 1hr --out " + out);
        run.await(() -> iterations(jar, out) > 0);
        return run;
    }

    /** The timed iterations that have begun, over all forks. */
    static long iterations(Jar jar, String out) {
        Path log = jar.folder.resolve(out).resolve("jmh.log");
        return Files.exists(log)
                ? Jar.read(log)
                        .lines()
                        .filter(line -> line.startsWith("Iteration"))
                        .count()
                : 0;
    }

    static Jar.Launch caughtIn(String row, Jar.Launch run) {
        run.await(
                () -> run.err().contains("] " + row) && run.child("ForkedMain").isPresent());
        return run;
    }

    static Jar.Launch server(Jar jar, Object... options) throws IOException {
        jar.environment.put("VERBSBENCH_TOKEN", "token-of-this-test");
        Jar.Launch server = jar.start("server --bind 127.0.0.1 --port 0 --device builtin", options);
        server.await(() -> server.out().endsWith("\n"));
        return server;
    }

    static String address(Jar.Launch server) {
        return server.out().replaceFirst("(?s).*--peer (\\S+).*", "$1");
    }

    /** A negative number is a process group. */
    static void signal(String name, long pid) throws IOException {
        succeed("bash", "-c", "kill -s " + name + " -- " + pid);
    }

    /** Returns how many children there were. */
    static int killAndSeeChildrenEnd(Jar.Launch run) {
        List<ProcessHandle> children = run.process().descendants().toList();
        try {
            run.process().destroyForcibly();
            awaitEnd(children);
            return children.size();
        } finally {
            children.forEach(ProcessHandle::destroyForcibly);
        }
    }

    static void awaitEnd(List<ProcessHandle> processes) {
        long start = System.nanoTime();
        while (!processes.stream().allMatch(Faults::hasEnded)) {
            assertThat(System.nanoTime() - start).as("%s end", processes).isLessThan(TimeUnit.SECONDS.toNanos(50));
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
        }
    }

    /** In a container an orphan may stay a zombie, which has no command any more. */
    static boolean hasEnded(ProcessHandle process) {
        return !process.isAlive() || process.info().command().isEmpty();
    }

    static boolean isRoot() throws IOException {
        return Files.getAttribute(Path.of("/proc/self"), "unix:uid").equals(0);
    }

    /** Later starts are by an ordinary user: nobody, if the tests run as root. */
    static void dropPrivileges(Jar jar) throws IOException {
        if (!isRoot()) {
            return;
        }
        for (Path folder : List.of(jar.folder, jar.folder.resolve("tmp"))) {
            Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwxrwx"));
        }
        Files.setPosixFilePermissions(jar.folder.resolve(Jar.NAME), PosixFilePermissions.fromString("rw-r--r--"));
        for (Path above = Jar.JDK; above != null; above = above.getParent()) {
            if (!Files.getPosixFilePermissions(above).contains(PosixFilePermission.OTHERS_EXECUTE)) {
                jar.jdk = jar.folder.resolve("jdk");
                succeed("cp", "-a", Jar.JDK.toString(), jar.jdk.toString());
                break;
            }
        }
        jar.launcher.addAll(List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"));
    }

    /** Later starts may lock that much, and stay this user's. */
    static void limitLockedMemory(Jar jar, long bytes) throws IOException {
        jar.launcher.addAll(List.of("prlimit", "--memlock=" + bytes));
        if (isRoot()) {
            jar.launcher.addAll(List.of("setpriv", "--bounding-set=-ipc_lock"));
        }
    }

    /** Later starts contend only with each other, whatever else runs on this machine. */
    static void apartFromOtherRuns(Jar jar) throws IOException {
        jar.environment.put(
                DeviceContention.VARIABLE,
                Files.createFile(jar.folder.resolve("contention")).toString());
    }

    /** Later starts have JMH's lock to themselves. */
    static void withNewTemporaryFolder(Jar jar) throws IOException {
        jar.jvmOptions.add("-Djava.io.tmpdir=" + Files.createTempDirectory(jar.folder, "tmp"));
    }

    /** Later starts run {@code script} in a mount namespace of their own; in it, "$@" is the jar's command. */
    static void withPrivateMounts(Jar jar, String script) throws IOException {
        jar.launcher.addAll(List.of("unshare", isRoot() ? "-m" : "-rm", "sh", "-ec", script, "sh"));
    }

    private static void succeed(String... command) throws IOException {
        Process process = new ProcessBuilder(command).start();
        assertThat(process.onExit().orTimeout(4, TimeUnit.MINUTES).join().exitValue())
                .as(String.join(" ", command))
                .isZero();
    }
}
