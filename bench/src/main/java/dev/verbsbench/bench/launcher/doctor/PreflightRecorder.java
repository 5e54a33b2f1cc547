package dev.verbsbench.bench.launcher.doctor;

import dev.verbsbench.bench.launcher.plan.Fit;
import dev.verbsbench.bench.launcher.plan.PlannedRow;
import dev.verbsbench.bench.launcher.run.DiskSpace;
import dev.verbsbench.bench.launcher.run.Preflight;
import dev.verbsbench.fixtures.Control;
import dev.verbsbench.fixtures.DeviceChoice;
import dev.verbsbench.fixtures.Owner;
import dev.verbsbench.fixtures.PeerAddress;
import dev.verbsbench.fixtures.Token;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Takes the steps of a run's {@link Preflight}, and records why each fails where a run would stop. */
final class PreflightRecorder {
    private final Owner owner = new Owner();
    private final Preflight preflight = new Preflight(owner);
    private final Map<Attempt.Step, String> problems = new EnumMap<>(Attempt.Step.class);
    private final List<Attempt.Benchmark> benchmarks = new ArrayList<>();
    private @Nullable InetAddress controlAddress;
    private @Nullable String roundTrip;

    Attempt attempt(DeviceChoice choice, @Nullable PeerAddress peer, Token token, List<PlannedRow> rows) {
        step(Attempt.Step.DEVICE, () -> preflight.openDevice(choice.toward(peer)));
        // A named peer is called even without a device, so that both faults show at once.
        if (peer != null) {
            step(Attempt.Step.PEER, () -> preflight.connect(peer, token));
        } else if (problems.isEmpty()) {
            step(Attempt.Step.PEER, () -> preflight.startPeer(List.of()));
        }
        controlAddress = peer == null
                ? InetAddress.getLoopbackAddress()
                : preflight.control().map(Control::localAddress).orElse(null);
        if (problems.isEmpty()) {
            step(Attempt.Step.PATH, () -> roundTrip = preflight.roundTrip());
        }
        if (problems.isEmpty()) {
            step(Attempt.Step.BENCHMARKS, () -> fit(rows));
        }
        step(Attempt.Step.DEVICE, owner::close);
        // A run checks this first. Here it comes last, so that it hides no other fault.
        step(Attempt.Step.TEMPORARY, DiskSpace::requireTemporary);
        Map<String, String> peerFacts = peer == null ? Map.of() : new TreeMap<>(preflight.peerFacts());
        return new Attempt(
                preflight.deviceFacts(),
                peer == null ? null : peer.toString(),
                peerFacts,
                roundTrip,
                problems,
                benchmarks);
    }

    /** The local address of the control connection, which the choice of a GID depends on. */
    @Nullable
    InetAddress controlAddress() {
        return controlAddress;
    }

    private void step(Attempt.Step step, Runnable action) {
        Optional.ofNullable(FailureText.of(action)).ifPresent(problem -> problems.putIfAbsent(step, problem));
    }

    private void fit(List<PlannedRow> rows) {
        preflight.probeLimits(1, null);
        rows.stream()
                .collect(Collectors.groupingBy(PlannedRow::shortName, TreeMap::new, Collectors.toList()))
                .forEach((name, group) -> benchmarks.add(fit(name, group)));
    }

    private Attempt.Benchmark fit(String name, List<PlannedRow> rows) {
        Map<String, Attempt.Skip> skips = new LinkedHashMap<>();
        int runnable = 0;
        for (PlannedRow row : rows) {
            if (preflight.fit(row) instanceof Fit.Skipped(String reason)) {
                skips.computeIfAbsent(reason, _ -> new Attempt.Skip(reason, new ArrayList<>()))
                        .rows()
                        .add(row.toString());
            } else {
                runnable++;
            }
        }
        return new Attempt.Benchmark(name, rows.size(), runnable, List.copyOf(skips.values()));
    }
}
