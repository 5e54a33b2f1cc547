package dev.verbsbench.bench.fork;

import dev.verbsbench.fixtures.internal.FixtureException;
import dev.verbsbench.fixtures.internal.control.PeerAddress;
import dev.verbsbench.fixtures.internal.control.Token;
import dev.verbsbench.fixtures.internal.device.DeviceChoice;
import dev.verbsbench.fixtures.internal.host.Cpus;
import dev.verbsbench.fixtures.internal.host.Ranges;
import dev.verbsbench.fixtures.internal.peer.Peer;
import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What the launcher tells its forks. It travels in a file of a private folder, because JVM arguments are visible to
 * other users and are copied into results.
 *
 * @param folder that folder, where a fork also leaves its report
 * @param device the device to open
 * @param peer the server, if any benchmark needs one
 * @param cpus a CPU for each benchmark thread, as far as they go
 * @param vectors the completion vectors
 * @param paired whether to pair the binding with its C twin
 */
public record ForkSettings(
        Path folder, DeviceChoice device, @Nullable Peer peer, List<Integer> cpus, Vectors vectors, boolean paired) {
    public static final String PROPERTY = "verbsbench.fork";

    private static final String SETTINGS = "settings.properties";
    private static final String FACTS = "facts.properties";

    public static ForkSettings current() {
        String property = System.getProperty(PROPERTY);
        if (property == null) {
            throw new FixtureException(
                    "these benchmarks need their launcher; start them with java -jar benchmarks.jar");
        }
        Path folder = Path.of(property);
        Map<String, String> values = load(folder.resolve(SETTINGS));
        DeviceChoice device = new DeviceChoice(
                values.get("device"),
                number(values.get("port")),
                number(values.get("gidIndex")),
                values.containsKey("rdmaCm"));
        String address = values.get("peer");
        Peer peer = address == null
                ? null
                : new Peer(
                        PeerAddress.parse(address),
                        new Token(values.getOrDefault("token", "")),
                        values.getOrDefault("run", ""));
        String cpus = values.getOrDefault("cpus", "");
        Vectors vectors = new Vectors(
                Ranges.parse(values.getOrDefault("vectors", "0"), "vectors"),
                Ranges.parse(values.getOrDefault("peerVectors", "0"), "vectors"));
        return new ForkSettings(
                folder,
                device,
                peer,
                cpus.isEmpty() ? List.of() : Cpus.parse(cpus),
                vectors,
                values.containsKey("paired"));
    }

    public void publish() {
        Map<String, String> values = new HashMap<>();
        Optional.ofNullable(device.name()).ifPresent(name -> values.put("device", name));
        Optional.ofNullable(device.port()).ifPresent(port -> values.put("port", port.toString()));
        Optional.ofNullable(device.gidIndex()).ifPresent(index -> values.put("gidIndex", index.toString()));
        if (device.rdmaCm()) {
            values.put("rdmaCm", "true");
        }
        if (peer != null) {
            values.put("peer", peer.address().toString());
            values.put("token", peer.token().reveal());
            values.put("run", peer.run());
        }
        values.put("cpus", Cpus.format(cpus));
        values.put("vectors", Ranges.format(vectors.client()));
        values.put("peerVectors", Ranges.format(vectors.server()));
        if (paired) {
            values.put("paired", "true");
        }
        store(folder.resolve(SETTINGS), values);
        store(folder.resolve(FACTS), Map.of());
        // For a Ctrl-C that comes while the run is still being set up.
        List.of(SETTINGS, FACTS).forEach(name -> folder.resolve(name).toFile().deleteOnExit());
    }

    void leave(ForkReport report) {
        store(folder.resolve(FACTS), report.toProperties());
    }

    /** That of the latest fork. */
    public ForkReport report() {
        return ForkReport.fromProperties(load(folder.resolve(FACTS)));
    }

    private static @Nullable Integer number(@Nullable String text) {
        return text == null ? null : Integer.valueOf(text);
    }

    private static Map<String, String> load(Path file) {
        try (Reader in = Files.newBufferedReader(file)) {
            Properties properties = new Properties();
            properties.load(in);
            Map<String, String> values = new TreeMap<>();
            properties.stringPropertyNames().forEach(name -> values.put(name, properties.getProperty(name, "")));
            return values;
        } catch (IOException e) {
            throw new FixtureException("cannot read " + file + ": " + e, e);
        }
    }

    private static void store(Path file, Map<String, String> values) {
        Properties properties = new Properties();
        values.forEach(properties::setProperty);
        try (Writer out = Files.newBufferedWriter(file)) {
            properties.store(out, null);
        } catch (IOException e) {
            throw new FixtureException("cannot write " + file + ": " + e, e);
        }
    }
}
