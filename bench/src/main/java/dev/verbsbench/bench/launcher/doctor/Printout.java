package dev.verbsbench.bench.launcher.doctor;

import dev.verbsbench.results.internal.table.Table;
import dev.verbsbench.results.internal.table.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Doctor's report for a terminal. The findings come last, with the worst at the very end, where they are seen first. */
final class Printout {
    private static final List<String> COMPARED = List.of(
            "host",
            "device.name",
            "device.kind",
            "device.firmware",
            "device.port",
            "device.linkLayer",
            "device.portMtu",
            "device.rate",
            "device.iommu",
            "device.maxDepth",
            "device.rdmaCore",
            "memlock",
            "kernel",
            "jdk",
            "governor",
            "cpu");

    private final StringBuilder text = new StringBuilder();

    private Printout() {}

    static String of(Host host, Attempt attempt, List<DoctorFinding> findings, boolean canRun) {
        Printout out = new Printout();
        out.line("Host " + host.facts().getOrDefault("host", "without a name") + ", kernel "
                + host.facts().get("kernel"));
        out.columns(host.jdks().stream()
                .map(jdk -> List.of("JDK " + jdk.version(), jdk.home() + (jdk.running() ? " (this one)" : "")))
                .toList());
        host.devices().forEach(out::device);
        out.bothEnds(host, attempt);
        out.benchmarks(attempt);
        out.findings(findings);
        out.heading(canRun ? "Runs can be made." : "Runs cannot be made until the errors are fixed.");
        return out.text.toString();
    }

    private void device(Host.Nic nic) {
        Host.Attachment at = nic.attachment();
        heading("Device " + nic.name() + (nic.isBuiltin() ? "" : ", " + nic.kind()) + with("driver ", at.driver())
                + with("NUMA node ", at.numaNode()));
        List<String> limits = new ArrayList<>();
        List<String> features = new ArrayList<>();
        nic.capabilities().forEach((key, value) -> {
            String name = key.replaceAll("([A-Z])", " $1").toLowerCase(Locale.ROOT);
            if (value instanceof Boolean has) {
                features.add(has ? name : "no " + name);
            } else {
                limits.add(name + " " + value);
            }
        });
        Stream.of(limits, features)
                .filter(list -> !list.isEmpty())
                .forEach(list -> line("  " + String.join(", ", list)));
        for (Host.NicPort port : nic.ports()) {
            line("  port " + port.number() + ": " + port.state() + with("", port.physicalState()) + ", "
                    + port.linkLayer() + with("", port.rate()) + with("MTU ", port.mtu()) + with("LID ", port.lid()));
            Host.GidTable table = port.gids();
            columns(table.entries().stream()
                    .map(slot -> List.of(
                            (Objects.equals(table.pick(), slot.index()) ? "* GID " : "  GID ") + slot.index(),
                            slot.gid(),
                            slot.type(),
                            Objects.requireNonNullElse(slot.networkInterface(), "")))
                    .toList());
            line((table.pick() == null ? "    no GID is picked: " : "  * is picked: ") + table.why());
        }
    }

    private static String with(String label, @Nullable Object value) {
        return value == null ? "" : ", " + label + value;
    }

    private void bothEnds(Host host, Attempt attempt) {
        if (attempt.peer().isEmpty()) {
            return;
        }
        Map<String, String> here = new TreeMap<>(host.facts());
        attempt.device().forEach((name, value) -> here.put("device." + name, value));
        heading("Both ends");
        List<List<String>> rows = new ArrayList<>(List.of(List.of("", "here", "at " + attempt.peerAddress())));
        COMPARED.forEach(name -> rows.add(
                List.of(name, here.getOrDefault(name, "-"), attempt.peer().getOrDefault(name, "-"))));
        columns(rows);
    }

    private void benchmarks(Attempt attempt) {
        if (attempt.benchmarks().isEmpty()) {
            return;
        }
        heading("Benchmarks, and how many of their rows can run");
        List<List<String>> rows = new ArrayList<>();
        for (Attempt.Benchmark benchmark : attempt.benchmarks()) {
            List<String> reasons =
                    benchmark.skipped().stream().map(Attempt.Skip::reason).toList();
            rows.add(List.of(
                    benchmark.name(),
                    benchmark.runnable() + " of " + benchmark.rows(),
                    reasons.isEmpty() ? "" : reasons.getFirst()));
            reasons.stream().skip(1).forEach(reason -> rows.add(List.of("", "", reason)));
        }
        columns(rows);
    }

    private void findings(List<DoctorFinding> findings) {
        heading("Findings");
        List<List<String>> rows = new ArrayList<>();
        findings.stream().sorted(Comparator.comparing(DoctorFinding::level)).forEach(finding -> {
            rows.add(List.of(finding.level().toString(), finding.topic(), finding.text()));
            if (finding.fix() != null) {
                rows.add(List.of("", "", "fix: " + finding.fix()));
            }
        });
        columns(rows);
    }

    /** Indented, and without a line of titles. */
    private void columns(List<List<String>> rows) {
        Table<List<String>> table = new Table<>(rows);
        IntStream.range(0, rows.isEmpty() ? 0 : rows.getFirst().size()).forEach(i -> table.text("", row -> row.get(i)));
        table.grid("").lines().stream().skip(1).forEach(row -> line("  " + row));
    }

    private void heading(String content) {
        text.append('\n');
        line(content);
    }

    /** Some of the text comes from the peer, and must not control the terminal. */
    private void line(String content) {
        text.append(Text.printable(content).stripTrailing()).append('\n');
    }
}
