package dev.verbsbench.bindings;

import dev.verbsbench.bindings.generated.Rdma;
import dev.verbsbench.bindings.generated.ibv_context;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The system's librdmacm, which connects queue pairs by IP address. It stays loaded until the JVM ends. */
@SuppressWarnings("restricted")
public final class ConnectionManager {
    static final String NEEDS = "rdma_cm needs an RDMA device, the kernel module rdma_ucm, and read and write access to"
            + " /dev/infiniband/rdma_cm";

    private static final String LIBRARY = "librdmacm.so.1";

    private final Verbs verbs = Verbs.system();
    private final SymbolLookup lookup;
    /** Connection set-up is timed, and a symbol look-up is no part of it. */
    private final Map<String, MemorySegment> functions = new ConcurrentHashMap<>();

    private ConnectionManager() {
        try {
            lookup = SymbolLookup.libraryLookup(LIBRARY, Arena.global());
        } catch (IllegalArgumentException e) {
            throw new VerbsException(
                    "dlopen", "cannot load " + LIBRARY + "; install rdma-core (Debian and Ubuntu: librdmacm1)");
        }
    }

    /** Loads the system's librdmacm and libibverbs. */
    public static ConnectionManager system() {
        return new ConnectionManager();
    }

    /** The address of an exported function, for calls that this API does not wrap. */
    public MemorySegment function(String symbol) {
        return functions.computeIfAbsent(
                symbol,
                _ -> lookup.find(symbol)
                        .orElseThrow(() -> new VerbsException(
                                symbol, LIBRARY + " has no " + symbol + "; install a newer rdma-core")));
    }

    /** {@code rdma_create_event_channel}. */
    public EventChannel createEventChannel() {
        return new EventChannel(this, create("rdma_create_event_channel"));
    }

    /**
     * The device of that name, on the context that librdmacm gives to every id. Ids refuse what was made from
     * {@link Verbs#open}, which is another context.
     */
    public Device open(String device) {
        // The list holds a reference to each context, which keeps it valid even if its device is removed.
        long list = create("rdma_get_devices");
        Runnable release = () -> new ControlPath().call(function("rdma_free_devices"), list);
        List<String> names = new ArrayList<>();
        for (long at = list; DataPath.longAt(at) != 0; at += Long.BYTES) {
            long context = DataPath.longAt(at);
            names.add(deviceName(context));
            if (names.getLast().equals(device)) {
                return new Device(verbs, device, context, release);
            }
        }
        release.run();
        throw new VerbsException(
                "rdma_get_devices", "rdma_cm has no device named '" + device + "'; there are " + names);
    }

    String deviceName(long context) {
        long device = DataPath.longAt(context + ibv_context.device$offset());
        return DataPath.MEMORY.getString(new ControlPath().call(verbs.function("ibv_get_device_name"), device));
    }

    private long create(String call) {
        ControlPath path = new ControlPath();
        long created = path.call(function(call), 0);
        if (created == 0) {
            throw new VerbsException(call, path.errno() == 0 ? Rdma.ENODEV() : path.errno(), NEEDS);
        }
        return created;
    }
}
