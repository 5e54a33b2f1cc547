package dev.verbsbench.bench.jar;

import static org.assertj.core.api.Assertions.assertThat;

import dev.verbsbench.bench.fork.counters.FakeAcm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class CountersIT extends WithJar {
    /** Each question to the test's ibacm also moves the test's port, so both have moved by a known amount. */
    @Test
    void profilersAndTheWarningReachTheRunFolder() throws IOException {
        Path port = Files.createDirectories(jar.folder.resolve("sys/class/infiniband/builtin/ports/1/counters"));
        Files.writeString(port.resolve("port_rcv_data"), "4294967295\n");
        jar.environment.put("SYSFS_PATH", jar.folder.resolve("sys").toString());
        AtomicLong asked = new AtomicLong();
        Path socket = jar.folder.resolve("acm");
        FakeAcm.Script script = (request, client) -> {
            long times = asked.incrementAndGet();
            Files.writeString(port.resolve("port_xmit_data"), 100 * times + "\n");
            Files.writeString(port.resolve("symbol_error"), times + "\n");
            client.write(FakeAcm.reply(request, 0, 0, 3 * times));
        };
        Jar.Launch run;
        try (FakeAcm _ = new FakeAcm(socket, script)) {
            run = jar.start(
                            "NativeCall -p binding=ffm -f 2 --out run --device builtin -wi 0 -i 2 -r 5ms -prof port -prof",
                            "acm:socket=" + socket)
                    .exits(0);
        }

        Map<String, String> means = new HashMap<>();
        jar.csv("run/summary.csv").forEach(row -> means.put(row.get("metric"), row.get("mean")));
        assertThat(means)
                .containsEntry("acm.error_count", "0")
                .containsEntry("acm.resolve_count", "3")
                .containsEntry("port.tx.bytes", "800")
                .containsEntry("port.errors", "2");
        assertThat(means.getOrDefault("port.rx.bytes", "")).isEmpty();
        assertThat(run.out()).contains("acm.resolve_count", "port.tx.bytes");
        assertThat(run.err()).contains("builtin port 1", "symbol_error +8");
        assertThat(jar.json("run/environment.json").path("warnings").toString()).contains("symbol_error +8");
    }
}
