package dev.verbsbench.bindings;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.verbsbench.bindings.generated.Rdma;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** A loaded verbs library: the system's libibverbs, or another with its ABI. It stays loaded until the JVM ends. */
@SuppressWarnings("restricted")
public final class Verbs {
    private static final String SYSTEM_LIBRARY = "libibverbs.so.1";

    private final String name;
    private final SymbolLookup lookup;

    private Verbs(String name) {
        requireSupportedPlatform();
        this.name = name;
        try {
            this.lookup = SymbolLookup.libraryLookup(name, Arena.global());
        } catch (IllegalArgumentException e) {
            throw new VerbsException(
                    "dlopen",
                    "cannot load " + name
                            + (name.equals(SYSTEM_LIBRARY)
                                    ? "; install rdma-core (Debian and Ubuntu: libibverbs1 and ibverbs-providers)"
                                    : "; it may be built for a newer C library, or lie in a folder mounted noexec"));
        }
    }

    /** Loads the system's libibverbs. */
    public static Verbs system() {
        return new Verbs(SYSTEM_LIBRARY);
    }

    /** Loads a library that exports libibverbs' public functions. */
    public static Verbs load(Path library) {
        return new Verbs(library.toAbsolutePath().toString());
    }

    /** Throws unless the generated layouts fit this machine. */
    public static void requireSupportedPlatform() {
        String platform = System.getProperty("os.name") + " on " + System.getProperty("os.arch");
        if (!platform.equals("Linux on amd64")) {
            throw new VerbsException(
                    "dlopen", "the verbs bindings are generated for x86-64 Linux, and this is " + platform);
        }
    }

    /** The address of an exported function, for calls that this API does not wrap. */
    public MemorySegment function(String symbol) {
        return find(symbol)
                .orElseThrow(
                        () -> new VerbsException(symbol, name + " has no " + symbol + "; install a newer rdma-core"));
    }

    Optional<MemorySegment> find(String symbol) {
        return lookup.find(symbol);
    }

    /** The file that the dynamic linker loaded. */
    public Path path() {
        return libraryWith(function("ibv_open_device").address());
    }

    /** The file that a function was loaded from. */
    static Path libraryWith(long function) {
        try (Arena arena = Arena.ofConfined()) {
            // Dl_info is four pointers, the file name first.
            MemorySegment info = arena.allocate(JAVA_LONG, 4);
            if ((int) new ControlPath().call(ControlPath.libc("dladdr"), function, info.address()) == 0) {
                throw new VerbsException("dladdr", "no library has the address 0x" + Long.toHexString(function));
            }
            return Path.of(DataPath.MEMORY.getString(info.get(JAVA_LONG, 0))).toAbsolutePath();
        }
    }

    /** The names of the devices; none when the kernel has no RDMA support. */
    public List<String> deviceNames() {
        return withDevices(devices -> List.copyOf(devices.keySet()));
    }

    /** Opens the device of that name. */
    public Device open(String device) {
        return withDevices(devices -> {
            Long found = devices.get(device);
            if (found == null) {
                throw new VerbsException(
                        "ibv_open_device", "no RDMA device is named '" + device + "'; there are " + devices.keySet());
            }
            String values = "device " + device + "; it needs read and write access to /dev/infiniband/uverbs*";
            return new Device(this, device, create("ibv_open_device", values, found));
        });
    }

    private <T> T withDevices(Function<Map<String, Long>, T> use) {
        ControlPath path = new ControlPath();
        long list = path.call(function("ibv_get_device_list"), 0);
        if (list == 0) {
            if (path.errno() == Rdma.ENOSYS()) {
                return use.apply(Map.of());
            }
            throw new VerbsException("ibv_get_device_list", path.errno(), name);
        }
        try {
            Map<String, Long> devices = new LinkedHashMap<>();
            for (long at = list; DataPath.longAt(at) != 0; at += Long.BYTES) {
                long device = DataPath.longAt(at);
                devices.put(DataPath.MEMORY.getString(path.call(function("ibv_get_device_name"), device)), device);
            }
            return use.apply(devices);
        } finally {
            path.call(function("ibv_free_device_list"), list);
        }
    }

    /** For calls that fail with NULL and errno. */
    long create(String call, String values, long... arguments) {
        return create(call, function(call), values, arguments);
    }

    static long create(String call, MemorySegment function, String values, long... arguments) {
        ControlPath path = new ControlPath();
        long created = path.call(function, arguments);
        if (created == 0) {
            throw new VerbsException(call, path.errno(), values);
        }
        return created;
    }

    /** For calls that fail with the error number itself, or with -1 and errno. */
    void check(String call, String values, long... arguments) {
        check(call, function(call), values, arguments);
    }

    static void check(String call, MemorySegment function, String values, long... arguments) {
        ControlPath path = new ControlPath();
        int status = (int) path.call(function, arguments);
        if (status != 0) {
            throw new VerbsException(call, status == -1 ? path.errno() : status, values);
        }
    }
}
