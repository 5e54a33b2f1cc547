package dev.verbsbench.bench.launcher.run;

import dev.verbsbench.bench.binding.Bindings;
import dev.verbsbench.bench.binding.CPeerLoops;
import dev.verbsbench.bench.tools.mirror.OverTcp;
import dev.verbsbench.fixtures.internal.control.Token;
import dev.verbsbench.fixtures.internal.device.DeviceChoice;
import dev.verbsbench.fixtures.internal.peer.Server;
import dev.verbsbench.fixtures.internal.peer.Service;
import dev.verbsbench.fixtures.internal.setup.SetupService;
import dev.verbsbench.fixtures.internal.stream.StreamService;
import dev.verbsbench.fixtures.internal.traffic.TrafficService;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/** What every verbsbench server offers, whether a user or a run has started it. */
public final class ServerServices {
    private ServerServices() {}

    public static Server.Settings settings(DeviceChoice device, Token token, List<Integer> cpus, Consumer<String> log) {
        Map<String, Service> services = new TreeMap<>();
        services.put(TrafficService.NAME, new TrafficService(Bindings.ofPeer()::trafficLoops));
        services.put(OverTcp.SERVICE, Service.demanding(OverTcp::demand, OverTcp::serve));
        services.put(SetupService.NAME, new SetupService());
        services.put(StreamService.NAME, new StreamService());
        return new Server.Settings(device, token, cpus, CPeerLoops.orFfm(), services, log);
    }
}
