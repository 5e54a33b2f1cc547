package dev.verbsbench.bench.launcher.run;

import dev.verbsbench.bench.fork.Probe;
import dev.verbsbench.bench.launcher.plan.PlannedRow;
import dev.verbsbench.bench.process.DeviceContention;
import dev.verbsbench.bindings.Port;
import dev.verbsbench.bindings.VerbsException;
import dev.verbsbench.fixtures.Adapter;
import dev.verbsbench.fixtures.Control;
import dev.verbsbench.fixtures.FixtureException;
import dev.verbsbench.fixtures.Owner;
import java.util.Optional;
import java.util.function.Consumer;

/** Detects what happens to the device and the peer during a run: a lost peer, a link that goes down, another run. */
final class ConnectionMonitor {
    private final Preflight preflight;
    private final Adapter adapter;
    private final DeviceContention contention;

    ConnectionMonitor(Owner owner, Preflight preflight) {
        this.preflight = preflight;
        this.adapter = preflight.adapter();
        this.contention = new DeviceContention(owner, adapter.device().name(), preflight.runName());
    }

    /** Throws once the peer is known to be gone. */
    void checkPeer() {
        preflight.control().ifPresent(Control::check);
    }

    /** Tells {@code listener}, on another thread, why the connection to the peer has ended. */
    void watchPeer(Consumer<String> listener) {
        preflight
                .control()
                .ifPresent(control -> Thread.ofPlatform()
                        .daemon()
                        .name("verbsbench-peer-watch")
                        .start(() -> listener.accept(
                                String.valueOf(control.awaitEnd().getMessage()))));
    }

    /** Throws if the port is no longer active. */
    void checkPort() {
        Port port;
        try {
            port = adapter.device().port(adapter.port().number());
        } catch (VerbsException e) {
            throw new FixtureException(adapter.device().name() + " no longer answers: " + e.getMessage(), e);
        }
        if (!port.isActive()) {
            throw new FixtureException("the link went down: " + adapter.device().name() + " port " + port.number()
                    + " is " + port.state() + "; check the cable, the switch and the network interface");
        }
    }

    /** After a row has failed: why no other could succeed either, if that is so. */
    Optional<String> fatalProblem(PlannedRow failed) {
        try (Owner trial = new Owner()) {
            checkPort();
            preflight.control().filter(_ -> failed.needsPeer()).ifPresent(control -> {
                control.poll(Probe.HEARTBEAT_LAG);
                preflight.smallestConnection(trial, trial.own(Adapter.open(adapter.choice())));
            });
            return Optional.empty();
        } catch (FixtureException | VerbsException e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }

    /** Whether another run is using the device. From the first call on, other runs detect this one too. */
    boolean isContended() {
        contention.join();
        return contention.isPresent();
    }
}
