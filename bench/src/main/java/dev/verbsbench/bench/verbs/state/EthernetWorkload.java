package dev.verbsbench.bench.verbs.state;

import dev.verbsbench.bench.ethernet.RawPackets;
import dev.verbsbench.bench.fork.Probe;
import dev.verbsbench.bench.fork.Trial;
import dev.verbsbench.fixtures.Adapter;
import dev.verbsbench.fixtures.FixtureException;
import dev.verbsbench.fixtures.Owner;
import java.util.Optional;
import java.util.function.BiConsumer;

/** The state of a raw Ethernet benchmark, which runs on the device's Ethernet port whichever port the others use. */
public abstract class EthernetWorkload extends CheckedWorkload {
    protected static Adapter ethernetPort(Trial on) {
        Adapter adapter = RawPackets.beside(on.owner(), on.adapter());
        on.note("port", adapter.port().number());
        return adapter;
    }

    /** Why there is no such port, or why the attempt fails on it. */
    protected static Optional<String> refusal(Probe probe, Object question, BiConsumer<Owner, Adapter> attempt) {
        return probe.once(question, () -> {
            try {
                return Probe.refusal(owner -> attempt.accept(owner, RawPackets.beside(owner, probe.adapter())));
            } catch (FixtureException e) {
                return Optional.of(String.valueOf(e.getMessage()));
            }
        });
    }
}
