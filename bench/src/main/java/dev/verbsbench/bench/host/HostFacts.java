package dev.verbsbench.bench.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** What a result's reader needs to know about a machine. A fact that the machine does not give is left out. */
public final class HostFacts {
    /** A server's facts must fit one message. */
    private static final int MAX_VARIABLE_CHARS = 1000;

    private HostFacts() {}

    public static Map<String, String> collect() {
        Map<String, String> facts = new LinkedHashMap<>();
        read("/proc/sys/kernel/hostname").ifPresent(value -> facts.put("host", value));
        field("/proc/cpuinfo", "model name").ifPresent(value -> facts.put("cpu", value));
        read("/sys/devices/system/cpu/online").ifPresent(value -> facts.put("cpusOnline", value));
        field("/proc/self/status", "Cpus_allowed_list").ifPresent(value -> facts.put("affinity", value));
        facts.put(
                "governor",
                read("/sys/devices/system/cpu/cpu0/cpufreq/scaling_governor").orElse("none"));
        long lockable = LockLimit.ofThisProcess().allowed();
        facts.put("memlock", lockable == LockLimit.UNLIMITED ? "unlimited" : String.valueOf(lockable));
        facts.put("kernel", System.getProperty("os.version"));
        facts.put("jdk", System.getProperty("java.version"));
        facts.putAll(tuning(Path.of("/"), System.getenv()));
        return facts;
    }

    /** The mode of transparent huge pages, and the variables that change what the mlx5 driver does. */
    static Map<String, String> tuning(Path root, Map<String, String> environment) {
        Map<String, String> facts = new LinkedHashMap<>();
        read(root + "/sys/kernel/mm/transparent_hugepage/enabled")
                .ifPresent(modes -> facts.put("transparentHugePages", modes.replaceFirst(".*\\[(.*)].*", "$1")));
        String variables = environment.keySet().stream()
                .filter(name -> name.startsWith("MLX5_"))
                .sorted()
                .map(name -> name + "=" + environment.get(name))
                .collect(Collectors.joining(" "));
        facts.put(
                "mlx5Variables",
                variables.isEmpty()
                        ? "none"
                        : variables.substring(0, Math.min(variables.length(), MAX_VARIABLE_CHARS)));
        return facts;
    }

    /** The text of a file under /proc or /sys. */
    public static Optional<String> read(String file) {
        try (InputStream in = Files.newInputStream(Path.of(file))) {
            return Optional.of(new String(in.readAllBytes(), UTF_8).strip());
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    /** The value of the first {@code name: value} line of such a file. */
    public static Optional<String> field(String file, String name) {
        return read(file)
                .flatMap(text -> text.lines()
                        .map(line -> line.split(":", 2))
                        .filter(parts -> parts.length == 2 && parts[0].strip().equals(name))
                        .map(parts -> parts[1].strip())
                        .findFirst());
    }

    /** Why {@code count} buffers of that size should not be locked, if they should not. */
    public static Optional<String> cannotLock(long bytes, long count) {
        long available = field("/proc/meminfo", "MemAvailable")
                .map(text -> Long.parseLong(text.replace(" kB", "")) * 1024)
                .orElse(Long.MAX_VALUE);
        return bytes > available / 2 / count
                ? Optional.of("it would lock more than half of the available memory")
                : Optional.empty();
    }
}
