package dev.verbsbench.bench.verbs.raweth;

import dev.verbsbench.bench.fork.Trial;
import dev.verbsbench.bench.tools.raweth.RawPackets;
import dev.verbsbench.bindings.MacAddress;
import dev.verbsbench.fixtures.internal.device.Adapter;
import dev.verbsbench.fixtures.internal.host.HostFacts;
import java.util.Objects;

/**
 * The port that a raw Ethernet benchmark uses, and the address that it goes by there.
 *
 * @param adapter the run's device, on an Ethernet port
 * @param mac locally administered, and the same in every run on this port, so that a switch learns only one
 */
record EthernetPort(Adapter adapter, MacAddress mac) {
    private static final long PREFIX = 0x0276_0000_0000L;

    static EthernetPort of(Trial on) {
        Adapter adapter = RawPackets.beside(on.owner(), on.adapter());
        int port = adapter.port().number();
        int hash =
                Objects.hash(HostFacts.collect().get("host"), adapter.device().name(), port);
        MacAddress mac = new MacAddress(PREFIX | Integer.toUnsignedLong(hash));
        on.note("port", port);
        on.note("mac", mac);
        return new EthernetPort(adapter, mac);
    }
}
