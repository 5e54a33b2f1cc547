package dev.verbsbench.bench.soak;

import dev.verbsbench.bench.fork.TrafficRows;
import dev.verbsbench.bench.peer.Peer;
import dev.verbsbench.bench.peer.QueueAccess;
import dev.verbsbench.bench.peer.Shape;
import dev.verbsbench.bench.peer.mirror.Layout;
import dev.verbsbench.bench.peer.mirror.Mirror;
import dev.verbsbench.bench.peer.mirror.Part;
import dev.verbsbench.bench.peer.traffic.Traffic;
import dev.verbsbench.bench.peer.traffic.TrafficLink;
import dev.verbsbench.fixtures.Adapter;
import dev.verbsbench.fixtures.Deadline;
import dev.verbsbench.fixtures.DeviceChoice;
import dev.verbsbench.fixtures.Owner;
import dev.verbsbench.fixtures.PeerAddress;
import dev.verbsbench.fixtures.Token;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** The client of scripts/soak. Each of its connections is a run of its own, with connected queue pairs. */
public final class Soak {
    private static final long SIZE = 64 << 10;
    private static final int SAMPLES = 10;

    private final long pid;
    private final PeerAddress address;
    private final Token token;
    private final DeviceChoice device;
    private int made;

    public Soak(long pid, PeerAddress address, Token token, DeviceChoice device) {
        this.pid = pid;
        this.address = address;
        this.token = token;
        this.device = device;
    }

    /** Goes on until it has made that many connections in all, and returns what the server then holds. */
    public Footprint after(int connections) {
        try (Adapter adapter = Adapter.open(device)) {
            for (; made < connections; made++) {
                try (Owner owner = new Owner()) {
                    connect(owner, adapter, new Peer(address, token, "soak " + made));
                }
            }
        }
        return atRest();
    }

    private void connect(Owner owner, Adapter adapter, Peer peer) {
        switch (made % 3) {
            case 0 -> peer.link(owner, adapter, Shape.plain(1024, SIZE));
            case 1 -> {
                Traffic traffic =
                        TrafficRows.traffic("WriteBandwidth.oneWay -p qps=4 -p batch=64 -p size=" + SIZE, 1024);
                TrafficLink.connect(owner, adapter, peer, traffic, 0, 0, QueueAccess.VERBS)
                        .prepare();
            }
            default -> {
                Layout layout = new Layout(SIZE, 0, 0, 0);
                Mirror.connect(owner, adapter, peer, layout, new Part.Whole()).sync();
            }
        }
    }

    /** The JVM opens a file now and then, so this is the least of several looks. */
    private Footprint atRest() {
        long end = System.nanoTime() + Deadline.limit().toNanos();
        while (Footprint.threadNames(pid).anyMatch(name -> name.startsWith("verbsbench-")) && System.nanoTime() < end) {
            nap();
        }
        Footprint least = Footprint.of(pid);
        for (int i = 1; i < SAMPLES; i++) {
            nap();
            least = least.least(Footprint.of(pid));
        }
        return least;
    }

    private static void nap() {
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
    }

    private Footprint printAfter(int connections) {
        Footprint held = after(connections);
        System.out.printf(
                Locale.ROOT,
                "%11d  %11d  %7d  %10d  %12d%n",
                connections,
                held.descriptors(),
                held.threads(),
                held.lockedKib(),
                held.residentKib());
        return held;
    }

    /** Takes the server's process ID, its address, the device and the number of connections. */
    public static void main(String[] args) {
        Soak soak = new Soak(
                Long.parseLong(args[0]),
                PeerAddress.parse(args[1]),
                Token.fromEnvironment(),
                new DeviceChoice(args[2], null, null));
        int connections = Integer.parseInt(args[3]);
        System.out.println("connections  descriptors  threads  locked KiB  resident KiB");
        soak.printAfter(connections / 100);
        Footprint early = soak.printAfter(connections / 10);
        for (int tenths = 2; tenths < 10; tenths++) {
            soak.printAfter(connections / 10 * tenths);
        }
        List<String> grown = soak.printAfter(connections).growthSince(early);
        System.out.println(grown.isEmpty() ? "Flat." : "Grown: " + String.join(", ", grown) + ".");
        System.exit(grown.isEmpty() ? 0 : 1);
    }
}
