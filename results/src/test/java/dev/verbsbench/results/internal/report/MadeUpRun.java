package dev.verbsbench.results.internal.report;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** Writes a run folder with made-up, seeded scores. */
final class MadeUpRun {
    static final String PACKAGE = "dev.verbsbench.bench.verbs.";
    static final String HOSTILE =
            "</script><script>alert(1)</script><img src=x onerror=alert(2)>\"'&amp;{{x}}{a|b}<!--";

    /** What each binding adds to one call, in nanoseconds. */
    private static final Map<String, Double> CALL_COSTS =
            Map.of("c", 0.0, "jni", 11.0, "jna", 120.0, "jextract", 42.0, "ffm", 9.0, "ffm-critical", 6.0);

    private static final ObjectMapper JSON = new ObjectMapper();

    private final Map<String, List<Map<String, Object>>> results = new LinkedHashMap<>();
    private final Map<String, Object> environment = new HashMap<>();
    private final Random random;
    private List<Map<String, Object>> rows = new ArrayList<>();
    private int forks = 5;
    private double noise = 0.01;

    MadeUpRun(long seed) {
        random = new Random(seed);
        fact("formatVersion", 1)
                .fact("tool", "verbsbench test")
                .fact("status", "complete")
                .fact("seed", seed);
        fact("started", Instant.EPOCH.plus(Duration.ofDays(seed)).toString());
        fact("device", Map.of("name", "builtin", "kind", "builtin", "mtu", 4096, "maxInline", 512));
        fact("client", Map.of("host", "client-1", "cpu", "Made-up CPU", "governor", "performance"));
        jdk("25");
    }

    /** Something for every section of the page, on two JDKs. */
    static MadeUpRun verbs(long seed, double ffmSlowdown) {
        MadeUpRun run = new MadeUpRun(seed);
        for (String jdk : List.of("25", "22")) {
            run.jdk(jdk);
            for (String binding : CALL_COSTS.keySet().stream().sorted().toList()) {
                double call = CALL_COSTS.get(binding) * (binding.equals("ffm") ? ffmSlowdown : 1);
                run.primitives(binding, binding.equals("jextract") && jdk.equals("22") ? call / 2 : call);
            }
        }
        return run;
    }

    private void primitives(String binding, double call) {
        for (int batch : List.of(1, 4, 16, 64)) {
            paired(
                    "PostPoll.postAndPoll",
                    Map.of("binding", binding, "batch", batch),
                    20 + 8.0 / batch,
                    2 * call / batch);
        }
        for (int size : List.of(8, 64, 128, 512)) {
            paired("InlineSend.post", Map.of("binding", binding, "size", size, "inline", false), 60, call);
            paired("InlineSend.post", Map.of("binding", binding, "size", size, "inline", true), 20 + size * 0.45, call);
        }
        for (int size : List.of(4096, 65_536, 1 << 20, 1 << 24)) {
            paired("MrRegistration.register", Map.of("binding", binding, "size", size), 900 + size / 20.0, call);
        }
        sampled("PollCq.empty", Map.of("binding", binding), 30 + call, 2000);
    }

    MadeUpRun fact(String name, Object value) {
        environment.put(name, value);
        return this;
    }

    /** The rows that follow belong to this JDK. */
    MadeUpRun jdk(String label) {
        results.values().removeIf(List::isEmpty);
        rows = results.computeIfAbsent(label, _ -> new ArrayList<>());
        return this;
    }

    /** The rows that follow have so many forks, whose means have this relative deviation. */
    MadeUpRun forks(int count, double deviation) {
        forks = count;
        noise = deviation;
        return this;
    }

    MadeUpRun plain(String benchmark, Map<String, ?> params, double nanoseconds) {
        return row(benchmark, "avgt", params, metric("ns/op", nanoseconds), Map.of());
    }

    MadeUpRun paired(String benchmark, Map<String, ?> params, double c, double added) {
        Map<String, Object> paired = Map.of(
                "paired.ratio", metric("x", (c + added) / c),
                "paired.overhead", metric("ns/op", added),
                "paired.binding", metric("ns/op", c + added),
                "paired.c", metric("ns/op", c),
                "paired.alloc", metric("B/op", "jextract".equals(params.get("binding")) ? 200 : 0));
        return row(benchmark, "avgt", params, metric("ns/op", c + added), paired);
    }

    MadeUpRun sampled(String benchmark, Map<String, ?> params, double floor, int samplesPerFork) {
        List<?> histograms = Stream.generate(() -> List.of(DoubleStream.generate(
                                () -> Math.rint(floor + 3 * Math.exp(1.3 * random.nextGaussian())))
                        .limit(samplesPerFork)
                        .boxed()
                        .collect(Collectors.groupingBy(time -> time, Collectors.counting()))
                        .entrySet()
                        .stream()
                        .map(bin -> List.of(bin.getKey(), bin.getValue()))
                        .toList()))
                .limit(forks)
                .toList();
        return row(
                benchmark,
                "sample",
                params,
                Map.of("score", floor, "scoreUnit", "ns/op", "rawDataHistogram", histograms),
                Map.of());
    }

    private Map<String, Object> metric(String unit, double mean) {
        List<?> data = Stream.generate(() -> List.of(mean * Math.exp(noise * random.nextGaussian())))
                .limit(forks)
                .toList();
        return Map.of("score", mean, "scoreUnit", unit, "rawData", data);
    }

    private MadeUpRun row(String benchmark, String mode, Map<String, ?> params, Object primary, Object secondary) {
        Map<String, String> texts = new TreeMap<>();
        params.forEach((name, value) -> texts.put(name, value.toString()));
        rows.add(Map.of(
                "benchmark", PACKAGE + benchmark,
                "mode", mode,
                "threads", 1,
                "forks", forks,
                "params", texts,
                "primaryMetric", primary,
                "secondaryMetrics", secondary));
        return this;
    }

    Path writeFolder(Path folder) throws IOException {
        Files.createDirectories(folder);
        List<Map<String, String>> jdks = new ArrayList<>();
        for (var entry : results.entrySet()) {
            String file = "results-" + jdks.size() + ".json";
            JSON.writeValue(folder.resolve(file).toFile(), entry.getValue());
            jdks.add(Map.of("label", entry.getKey(), "version", entry.getKey(), "results", file));
        }
        JSON.writeValue(folder.resolve("environment.json").toFile(), fact("jdks", jdks).environment);
        return folder;
    }

    /** Plain JMH JSON, as any other project has. */
    Path writeFile(Path file) throws IOException {
        JSON.writeValue(file.toFile(), rows);
        return file;
    }

    /** Markup in every place that a user's text can reach, and names that JavaScript objects treat specially. */
    static MadeUpRun hostile(long seed) {
        Map<String, Object> problem =
                Map.of("benchmark", HOSTILE, "params", Map.of(HOSTILE, HOSTILE), "reason", HOSTILE, "jdk", HOSTILE);
        MadeUpRun run = new MadeUpRun(seed)
                .fact("label", HOSTILE + seed)
                .fact("status", HOSTILE)
                .fact("device", Map.of("name", HOSTILE, "kind", "emulated", HOSTILE, HOSTILE))
                .fact("skipped", List.of(problem))
                .fact("failed", List.of(problem))
                .fact("warnings", List.of(HOSTILE));
        for (String jdk : List.of(HOSTILE, "constructor")) {
            for (String binding : List.of(HOSTILE, "__proto__")) {
                run.jdk(jdk).paired(HOSTILE, Map.of("binding", binding, HOSTILE, 1), 10, 5);
                run.paired(HOSTILE, Map.of("binding", binding, HOSTILE, 64), 10, 1);
            }
        }
        return run;
    }
}
