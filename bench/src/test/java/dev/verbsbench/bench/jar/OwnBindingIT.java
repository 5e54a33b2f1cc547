package dev.verbsbench.bench.jar;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Builds examples/binding with its own script, as it is and with faults put in, and runs the jars. */
class OwnBindingIT extends WithJar {
    private static final Path BENCHMARKS = Path.of(System.getProperty("test.jar"));
    private static final Path EXAMPLE =
            BENCHMARKS.resolveSibling("../../examples/binding").normalize();
    private static final String JAVA = "ExampleBinding.java";
    private static final String C = "example.c";
    private static final String POST = "return ibv_post_send(";
    private static final String POLL = "return ibv_poll_cq(";
    private static final String LOAD = "System.loadLibrary(\"example\");";
    private static final String POST_POLL = "PostPoll -p batch=1 -f 1 --out run" + Jar.BRIEFLY;

    @TempDir
    private static Path builds;

    private static Path example;

    @BeforeAll
    static void buildExample() throws Exception {
        example = build("example", C, POST, POST);
    }

    @Test
    void theExampleIsUnderAHundredLines() throws IOException {
        assertThat(Files.readAllLines(EXAMPLE.resolve(JAVA)).size()
                        + Files.readAllLines(EXAMPLE.resolve(C)).size())
                .isLessThan(100);
    }

    @Test
    void theExampleIsProvedAndRunsOnTheSimulatedDeviceOnJdk17() throws Exception {
        jar.startQuickly = false;
        jar.start(
                        "PollCq.ready -p binding=example -p batch=1 -f 1 --out run"
                                + Jar.BRIEFLY.replace("builtin", "mlx5-sim"),
                        "--binding-jar=" + example,
                        "--jdk=" + Jar.olderJdk(17))
                .exits(0);
        assertThat(Jar.names(jar.json("run/results.json"))).containsExactly("PollCq.ready example");
    }

    @Test
    void theExampleRunsTheVerbsThatItHasOnJdk17AndIsRecorded() throws Exception {
        Path mine = Files.copy(example, jar.folder.resolve("mine.jar"));
        assertThat(jar.start("PostPoll -lp --device builtin --binding-jar mine.jar")
                        .exits(0)
                        .out())
                .contains("ffm-critical, example");

        jar.startQuickly = false;
        Jar.Launch run = jar.start(
                        "PostRecv MrRegistration.register NativeCall CqTimestamp.withRead -p binding=example"
                                + " -p batch=16 -p size=4096 -p pages=touched -f 1 --out run --binding-jar mine.jar"
                                + Jar.BRIEFLY,
                        "--jdk=" + Jar.olderJdk(17))
                .exits(0);

        assertThat(run.err()).contains("does not implement startPoll, readCompletionTs, endPoll");
        assertThat(Jar.names(jar.json("run/results.json")))
                .containsExactlyInAnyOrder(
                        "PostRecv.post example", "MrRegistration.register example", "NativeCall.empty example");
        JsonNode recorded = jar.json("run/environment.json").at("/bindingJars/0");
        assertThat(recorded.path("label").asText()).isEqualTo("example");
        assertThat(recorded.path("path").asText()).isEqualTo(mine.toRealPath().toString());
        assertThat(mine).hasDigest("SHA-256", recorded.path("sha256").asText());
        assertThat(jar.folder.resolve("tmp"))
                .isDirectoryNotContaining("glob:**/verbsbench-binding*")
                .isDirectoryNotContaining("glob:**example.so");

        change(mine, "note", _ -> new byte[1]);
        assertThat(jar.start("--resume run").exits(2).err()).contains("the checksum of " + mine.toRealPath());
    }

    /**
     * Instruction counts decide, which a busy machine does not move. They also show that each build calls its own library.
     * One fence is one instruction, which the JIT may vary by itself, so only the paired time could show it.
     */
    @Test
    void addedFencesFailTheGateAgainstTheBuildWithout() throws Exception {
        String empty = "jlong unused)\n{";
        Path fenced = build("fenced", C, empty, empty + "__asm__ volatile(\"lock orq $0, (%rsp)\");".repeat(8));
        jar.startQuickly = false;

        Jar.Launch run = jar.start(
                "NativeCall -p binding=jni,old,new -f 2 -wi 1 -w 10ms -i 1 -r 10ms --device builtin --out run"
                        + " --base-binding old --new-binding new -jvmArgsAppend -Xbatch",
                "--binding-jar=old=" + example,
                "--binding-jar=new=" + fenced);

        assertThat(run.exits(1).out()).containsPattern("NativeCall.empty .*REGRESSED +instr");
        Map<String, Double> counts = jar.csv("run/overhead.csv").stream()
                .collect(Collectors.toMap(
                        line -> line.get("binding"), line -> Double.parseDouble(line.get("instructions"))));
        assertThat(counts.get("new")).isBetween(counts.get("old") + 6, counts.get("old") + 10);
        assertThat(counts.get("old")).isBetween(counts.get("jni") - 3, counts.get("jni") + 3);
    }

    /** The proof makes far fewer calls, so this crash comes in a fork that the other bindings share. */
    @Test
    void aCrashInASharedForkFailsOnlyItsOwnRow() throws Exception {
        Path late = build("late", C, POST, "static int calls; if (++calls > 1500) *(volatile int *)8 = 0; " + POST);

        jar.start(
                        POST_POLL + " -p binding=jni,late --base-binding jni --new-binding late"
                                + " -jvmArgsAppend -XX:-CreateCoredumpOnCrash",
                        "--binding-jar=late=" + late)
                .exits(3);

        assertThat(Jar.names(jar.json("run/results.json"))).containsExactly("PostPoll.postAndPoll jni");
        assertThat(failures()).containsOnlyKeys("late");
        assertThat(failures().get("late")).contains("crashed with SIGSEGV", "libexample.so", "postSend");
    }

    @Test
    void jarsThatCheatCrashOrDoNotLoadAreNamedAndTheOtherRowsGoOn() throws Exception {
        Path empty = Files.copy(example, builds.resolve("empty.jar"));
        change(empty, "META-INF/services/dev.verbsbench.spi.VerbsBinding", _ -> new byte[0]);
        String first = "struct ibv_send_wr one = *(struct ibv_send_wr *)wr; one.next = NULL; wr = (jlong)&one; ";

        jar.start(
                        POST_POLL + " -p binding=c,drops,invents,crashes,empty,text",
                        "--binding-jar=drops=" + build("drops", C, POST, first + POST),
                        "--binding-jar=invents=" + build("invents", C, POLL, "return 1; " + POLL),
                        "--binding-jar=crashes=" + build("crashes", C, POLL, "*(volatile int *)8 = 0; " + POLL),
                        "--binding-jar=" + empty,
                        "--binding-jar=" + Files.writeString(builds.resolve("text.jar"), "text"))
                .exits(3);

        assertThat(Jar.names(jar.json("run/results.json"))).containsExactly("PostPoll.postAndPoll c");
        Map<String, String> failures = failures();
        assertThat(failures.get("drops")).contains("postSend", "dropped work: 1 of a list of 2");
        assertThat(failures.get("invents")).contains("pollCq", "never had");
        assertThat(failures.get("crashes")).contains("pollCq failed", "SIGSEGV");
        assertThat(failures.get("empty")).contains(empty.toString(), "no implementation");

        assertThat(failures.get("text")).contains("is no jar");
    }

    @Test
    void twoJarsThatLoadOneFileCannotShareAFork() throws Exception {
        Path library = builds.resolve("libexample.so");
        try (FileSystem zip = FileSystems.newFileSystem(example)) {
            Files.copy(zip.getPath("libexample.so"), library);
        }
        Path outside = build("outside", JAVA, LOAD, "System.load(\"" + library + "\");");

        jar.start(POST_POLL + " -p binding=a,b", "--binding-jar=a=" + outside, "--binding-jar=b=" + outside)
                .exits(3);

        assertThat(Jar.names(jar.json("run/results.json"))).containsExactly("PostPoll.postAndPoll a");
        assertThat(failures().get("b")).contains("cannot share a JVM with a", "already loaded");
    }

    @Test
    void aJarIsSkippedOnAJdkThatIsTooOldForIt() throws Exception {
        Path newer = Files.copy(example, builds.resolve("newer.jar"));
        change(newer, "com/example/ExampleBinding.class", code -> {
            code[7] = 65;
            return code;
        });
        String rows = "NativeCall -p binding=jni,mine -f 1 --out run" + Jar.BRIEFLY;
        Object[] options = {"--binding-jar=mine=" + newer, "--jdk=17=" + Jar.olderJdk(17), "--jdk=new=" + Jar.JDK};
        jar.startQuickly = false;

        assertThat(jar.start(rows + " --base-binding jni --new-binding mine --new-jdk 17", options)
                        .exits(2)
                        .err())
                .contains("no rows of the binding 'mine' on JDK 17");
        Jar.Launch run = jar.start(rows, options).exits(0);

        assertThat(run.out() + run.err()).contains("Skipped on JDK 17: mine needs JDK 21 or later");
        assertThat(Jar.names(jar.json("run/results-17.json"))).containsExactly("NativeCall.empty jni");
        assertThat(Jar.names(jar.json("run/results-new.json"))).contains("NativeCall.empty mine");
    }

    @Test
    void aJarThatLoadsOnlyOnTheOlderJdkRunsThere() throws Exception {
        Path old = build(
                "old",
                JAVA,
                LOAD,
                "if (Runtime.version().feature() == 17) " + LOAD + " else throw new Error(\"only 17\");");
        jar.startQuickly = false;

        jar.start(
                        "NativeCall -p binding=example -f 1 --out run" + Jar.BRIEFLY,
                        "--binding-jar=" + old,
                        "--jdk=17=" + Jar.olderJdk(17),
                        "--jdk=new=" + Jar.JDK)
                .exits(3);

        assertThat(Jar.names(jar.json("run/results-17.json"))).containsExactly("NativeCall.empty example");
        assertThat(failures().get("example")).contains("only 17");
    }

    @Test
    void oneStrayFailureOfASharedForkFailsNoRow() throws Exception {
        String firstTime = "mkdir(\"" + builds.resolve("crashed") + "\", 0700) == 0";
        Path once = build(
                "once",
                C,
                POST,
                "extern int mkdir(const char *, unsigned); static int calls;" + " if (++calls == 1500 && " + firstTime
                        + ") *(volatile int *)8 = 0; " + POST);

        jar.start(
                        POST_POLL + " -p binding=jni,once -jvmArgsAppend -XX:-CreateCoredumpOnCrash",
                        "--binding-jar=once=" + once)
                .exits(0);

        assertThat(Jar.names(jar.json("run/results.json"))).hasSize(2);
        assertThat(jar.json("run/environment.json").path("warnings").toString()).contains("was run again", "SIGSEGV");
        assertThat(jar.folder.resolve("tmp")).isDirectoryNotContaining("glob:**/verbsbench-run*");
    }

    /** The first finds its library beside it in the jar, and the second in a folder outside. */
    @Test
    void aLibraryFindsItsSiblingAndTwoBuildsOfThatCannotShareAFork() throws Exception {
        Path inside = buildWithCore("inside", 1, "$out", "'$ORIGIN'");
        Path apart = buildWithCore("apart", 2, "$here", "\"$here\"");

        jar.start(POST_POLL + " -p binding=a,b", "--binding-jar=a=" + inside, "--binding-jar=b=" + apart)
                .exits(3);

        assertThat(Jar.names(jar.json("run/results.json"))).containsExactly("PostPoll.postAndPoll a");
        assertThat(failures().get("b")).contains("cannot share a JVM with a", "apart/libcore.so");
    }

    /** Links the example to a libcore.so, which its script builds in {@code folder}. */
    private static Path buildWithCore(String name, int version, String folder, String runPath) throws Exception {
        String core = "\"" + folder + "/libcore.so\"";
        return build(
                name,
                "build",
                "gcc -O2",
                "echo 'int version = " + version + ";' | gcc -shared -fPIC -Wl,-soname,libcore.so -x c -o " + core
                        + " -\n" + "gcc -O2 -Wl,--no-as-needed " + core + " -Wl,-rpath," + runPath);
    }

    @Test
    void aJarThatHangsIsNamed() throws Exception {
        Path hangs = build("hangs", JAVA, LOAD, "while (System.nanoTime() != 0) { Thread.onSpinWait(); }");
        jar.environment.put("VERBSBENCH_TIMEOUT", "3");

        assertThat(jar.start("NativeCall -l --device builtin --binding-jar", hangs)
                        .exits(0)
                        .err())
                .contains("the binding hangs will not run", "did not finish within 3 s");
    }

    @Test
    void badUsageIsRefusedBeforeAnythingRuns() throws IOException {
        Map<String, String> causes = Map.of(
                "--binding-jar missing.jar",
                "is no file",
                "--binding-jar <b>,x=" + example,
                "a label has",
                "--binding-jar jni=" + example,
                "named 'jni' already",
                "-f 0 --binding-jar " + example,
                "at least one fork",
                "--base-binding jni --new-binding jni",
                "the same rows",
                "--base-binding jni --new-binding mine",
                "'mine'");
        for (Map.Entry<String, String> bad : causes.entrySet()) {
            assertThat(jar.start("NativeCall --device builtin " + bad.getKey())
                            .exits(2)
                            .err())
                    .contains(bad.getValue());
        }
    }

    private Map<String, String> failures() throws IOException {
        return jar.json("run/environment.json")
                .path("failed")
                .valueStream()
                .collect(Collectors.toMap(
                        row -> row.at("/params/binding").asText(),
                        row -> row.path("reason").asText()));
    }

    /** Builds a copy of the example with one text replaced. */
    private static Path build(String name, String file, String text, String replacement) throws Exception {
        Path copy = Files.createDirectory(builds.resolve(name));
        for (String each : List.of("build", JAVA, C)) {
            Files.copy(EXAMPLE.resolve(each), copy.resolve(each), StandardCopyOption.COPY_ATTRIBUTES);
        }
        String source = Files.readString(copy.resolve(file));
        assertThat(source).contains(text);
        Files.writeString(copy.resolve(file), source.replace(text, replacement));
        Path log = copy.resolve("log");
        ProcessBuilder builder = new ProcessBuilder(copy.resolve("build").toString(), BENCHMARKS.toString())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment().put("JAVA_HOME", Jar.JDK.toString());
        Process process = builder.start();
        try {
            assertThat(process.waitFor(2, TimeUnit.MINUTES) && process.exitValue() == 0)
                    .as(() -> Jar.read(log))
                    .isTrue();
        } finally {
            process.destroyForcibly();
        }
        return Files.move(copy.resolve("example.jar"), builds.resolve(name + ".jar"));
    }

    private static void change(Path archive, String entry, UnaryOperator<byte[]> edit) throws IOException {
        try (FileSystem zip = FileSystems.newFileSystem(archive)) {
            Path file = zip.getPath(entry);
            Files.write(file, edit.apply(Files.exists(file) ? Files.readAllBytes(file) : new byte[0]));
        }
    }
}
