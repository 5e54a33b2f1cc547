package dev.verbsbench.bench.fork;

import dev.verbsbench.bench.binding.Bindings;
import dev.verbsbench.bench.binding.CPeerLoops;
import dev.verbsbench.fixtures.internal.control.Token;
import dev.verbsbench.fixtures.internal.device.DeviceChoice;
import dev.verbsbench.fixtures.internal.peer.Server;
import dev.verbsbench.fixtures.internal.peer.Service;
import dev.verbsbench.fixtures.internal.setup.SetupService;
import dev.verbsbench.fixtures.internal.stream.StreamService;
import dev.verbsbench.fixtures.internal.traffic.TrafficService;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.TreeMap;
import java.util.function.Consumer;

/** What every verbsbench server offers, whether a user or a run has started it. */
public final class ServerServices {
    private ServerServices() {}

    public static Server.Settings settings(DeviceChoice device, Token token, List<Integer> cpus, Consumer<String> log) {
        Map<String, Service> services = new TreeMap<>();
        services.put(TrafficService.NAME, new TrafficService(Bindings.ofPeer()::trafficLoops));
        services.put(SetupService.NAME, new SetupService());
        services.put(StreamService.NAME, new StreamService());
        ServiceLoader.load(PeerService.class, PeerService.class.getClassLoader())
                .forEach(found -> services.put(found.name(), found.service()));
        return new Server.Settings(device, token, cpus, CPeerLoops.orFfm(), services, log);
    }
}
