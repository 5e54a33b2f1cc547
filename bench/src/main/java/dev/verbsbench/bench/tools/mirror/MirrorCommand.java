package dev.verbsbench.bench.tools.mirror;

import static dev.verbsbench.bench.command.Usage.require;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.verbsbench.bench.command.DeviceOptions;
import dev.verbsbench.bench.command.Format;
import dev.verbsbench.bench.command.PathOptions;
import dev.verbsbench.bench.command.PeerOption;
import dev.verbsbench.bench.command.Usage;
import dev.verbsbench.bench.fork.OwnPeer;
import dev.verbsbench.bench.peer.Peer;
import dev.verbsbench.bench.peer.Shape;
import dev.verbsbench.bench.peer.mirror.Interval;
import dev.verbsbench.bench.peer.mirror.KiroServer;
import dev.verbsbench.bench.peer.mirror.Layout;
import dev.verbsbench.bench.peer.mirror.Mirror;
import dev.verbsbench.bench.peer.mirror.Part;
import dev.verbsbench.bench.process.DeviceContention;
import dev.verbsbench.bench.process.ExitStatus;
import dev.verbsbench.bindings.ConnectionManager;
import dev.verbsbench.fixtures.Adapter;
import dev.verbsbench.fixtures.Deadline;
import dev.verbsbench.fixtures.DeviceChoice;
import dev.verbsbench.fixtures.FixtureException;
import dev.verbsbench.fixtures.Owner;
import dev.verbsbench.fixtures.PeerAddress;
import dev.verbsbench.fixtures.Token;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The client of a mirror. */
@Command(
        name = "mirror",
        sortOptions = false,
        subcommands = MirrorServeCommand.class,
        description = "Keep a copy of a server's memory with RDMA reads, as KIRO does, and time the syncs.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  mirror --peer node2 --size 4096,1048576",
            "  mirror --sync newest --size 262144 --push-every 10 --watch",
            "  mirror --cm 192.0.2.2 --sync newest"
        })
public final class MirrorCommand implements Callable<Integer> {
    private static final List<Long> USUAL_SIZES = List.of(64L, 4096L, 65536L, 1L << 20);
    private static final long USUAL_RING = 16;
    private static final double MAX_SECONDS = 86_400;

    private final String run = Token.nonce();

    @Spec
    private CommandSpec command;

    @Mixin
    private PeerOption peer;

    @Option(
            names = "--cm",
            paramLabel = "HOST[:PORT]",
            description = "Instead, mirror serve or a KIRO server, over rdma_cm; the port is 60010 by default.")
    private @Nullable String cm;

    @Mixin
    private DeviceOptions device;

    @Mixin
    private PathOptions path;

    @Option(
            names = "--sync",
            paramLabel = "PART",
            description = "whole, range, or a ring's newest element (default: whole).")
    private Sync sync = Sync.WHOLE;

    @Option(
            names = "--size",
            paramLabel = "BYTES",
            split = ",",
            description = "Sizes of the region, range or element (default: 64 to 1048576; with --watch, the last).")
    private List<Long> sizes = new ArrayList<>();

    @Option(names = "--offset", paramLabel = "BYTES", description = "Where a range starts (default: 0).")
    private long offset;

    @Mixin
    private RegionOptions region;

    @Option(names = "--time", paramLabel = "SECONDS", description = "The length of an interval (default: 1).")
    private double seconds = 1;

    @Option(names = "--warmup", paramLabel = "SECONDS", description = "Untimed syncs before each size (default: 1).")
    private double warmup = 1;

    @Option(names = "--watch", description = "Print interval after interval of one size, until stopped.")
    private boolean watch;

    @Option(
            names = "--count",
            paramLabel = "N",
            description = "Intervals for each size (default: 1, or no end with --watch).")
    private @Nullable Long count;

    @Option(names = "--save", paramLabel = "FILE", description = "Write the last copy to this new file.")
    private @Nullable Path save;

    @Option(names = "--format", paramLabel = "NAME", description = "table, csv, or json with an object on each line.")
    private Format format = Format.TABLE;

    private enum Sync {
        WHOLE,
        RANGE,
        NEWEST
    }

    /** Connects one size's mirror. */
    private interface Source {
        Mirror open(Owner owner, long size);
    }

    @Override
    public Integer call() {
        List<Long> steps = checkUsage();
        long intervals = count != null ? count : watch ? Long.MAX_VALUE : 1;
        MirrorOutput output = new MirrorOutput(
                command.commandLine().getOut(), format, sync.name().toLowerCase(Locale.ROOT));
        try (Owner session = new Owner()) {
            Source source = cm == null ? overTcp(session) : overCm(cm);
            DeviceContention contention = null;
            for (int step = 0; step < steps.size(); step++) {
                try (Owner owner = new Owner()) {
                    Mirror mirror = source.open(owner, steps.get(step));
                    if (contention == null) {
                        contention = new DeviceContention(session, mirror.device(), run);
                    }
                    contention.join();
                    Interval first = Interval.of(mirror, duration(warmup));
                    if (step == 0) {
                        announce(mirror.device(), first.checked() > 0);
                        announcePath(mirror);
                    }
                    measure(mirror, intervals, output, contention);
                    if (save != null && step == steps.size() - 1) {
                        save(mirror, save);
                    }
                }
            }
        }
        return ExitStatus.DONE;
    }

    private void measure(Mirror mirror, long intervals, MirrorOutput output, DeviceContention contention) {
        contention.warnIfPresent(System.err::println);
        for (long i = 0; i < intervals; i++) {
            Interval interval = Interval.of(mirror, duration(seconds));
            contention.warnIfPresent(System.err::println);
            if (!output.print(mirror.device(), interval)) {
                throw new FixtureException("cannot write to standard output");
            }
        }
    }

    private static void announce(String device, boolean checked) {
        System.err.println("Device " + device
                + (Adapter.kindOf(device).equals("hardware")
                        ? "."
                        : ", which is software: figures are not those of a NIC."));
        if (!checked) {
            System.err.println(
                    "The server is not verbsbench, so the copied bytes cannot be checked; --save keeps them.");
        }
    }

    private void announcePath(Mirror mirror) {
        if (!Adapter.kindOf(mirror.device()).equals(DeviceChoice.BUILTIN)
                && "true".equals(mirror.facts().get("loopback"))) {
            System.err.println("The server is on the same port, so nothing reaches the wire.");
        }
        path.settings().unconfirmedBy(mirror.facts()).forEach(warning -> System.err.println("Warning: " + warning));
    }

    /** Returns the sizes to measure. */
    private List<Long> checkUsage() {
        require(seconds > 0 && seconds <= MAX_SECONDS, "--time takes seconds above 0 and up to a day, such as 0.5");
        require(warmup >= 0 && warmup <= MAX_SECONDS, "--warmup takes seconds from 0 up to a day, such as 0.5");
        require(count == null || count > 0, "--count takes a whole number from 1");
        require(offset >= 0 && offset < Shape.MAX_SIZE, "--offset takes bytes from 0, and below " + Shape.MAX_SIZE);
        require(offset == 0 || sync == Sync.RANGE, "--offset needs --sync range");
        require(!watch || sizes.size() <= 1, "--watch follows one size; give one --size");
        sizes.forEach(size -> RegionOptions.within("--size", size, Shape.MAX_SIZE));
        if (save != null) {
            require(!watch || count != null, "--save writes at the end, which --watch has only with --count");
            Path folder = save.toAbsolutePath().getParent();
            require(
                    !Files.exists(save) && folder != null && Files.isDirectory(folder) && Files.isWritable(folder),
                    "--save needs a new file in a folder that exists and is writable, and not " + save);
        }
        if (cm != null) {
            require(
                    peer.address() == null && device.choice().equals(new DeviceChoice(null, null, null)),
                    "with --cm the address chooses the server and the device; leave out --peer and the device's options");
            Usage.check(path.settings()::requireFitForRdmaCm);
            require(!region.isGiven(), "with --cm the server shapes the region; give those options to mirror serve");
            require(
                    sizes.isEmpty() != (sync == Sync.RANGE),
                    "with --cm the server sizes the region, so --size and --sync range go together");
            return sizes.isEmpty() ? List.of(0L) : sizes;
        }
        require(sync != Sync.RANGE || !region.namesRing(), "--sync range reads a plain region; leave out --ring");
        List<Long> chosen = !sizes.isEmpty() ? sizes : watch ? List.of(USUAL_SIZES.getLast()) : USUAL_SIZES;
        chosen.forEach(this::layout);
        return chosen;
    }

    private Layout layout(long size) {
        return region.layout(offset + size, sync == Sync.NEWEST ? USUAL_RING : 0);
    }

    private Part part(long size) {
        return switch (sync) {
            case WHOLE -> new Part.Whole();
            case RANGE -> new Part.Range(offset, size);
            case NEWEST -> new Part.Newest();
        };
    }

    private Source overTcp(Owner session) {
        Usage.check(Deadline::limit);
        Optional<PeerAddress> address = Optional.ofNullable(peer.address());
        DeviceChoice choice = device.choice().withPath(path.settings()).toward(peer.address());
        Adapter adapter = session.own(Usage.checked(() -> Adapter.open(choice)));
        Usage.check(adapter::requireWire);
        Peer server = address.map(there -> new Peer(there, Token.fromEnvironment(), run))
                .orElseGet(() -> session.own(OwnPeer.start(adapter.choice(), List.of(), run))
                        .peer());
        // Each size has a connection of its own. This one keeps the server between them.
        server.openSession(session);
        return (owner, size) -> Mirror.connect(owner, adapter, server, layout(size), part(size));
    }

    private Source overCm(String server) {
        InetSocketAddress address = Usage.checked(() -> cmAddress(PeerAddress.parse(server, KiroServer.USUAL_PORT)));
        return (owner, size) -> Mirror.connectToKiro(owner, address, part(size), path.settings());
    }

    /** Also finds a host that has no rdma_cm. */
    static InetSocketAddress cmAddress(PeerAddress address) {
        Deadline.limit();
        InetSocketAddress resolved = new InetSocketAddress(address.host(), address.port());
        require(
                !resolved.isUnresolved(),
                "no host is named '" + address.host() + "'; give an RDMA interface's address");
        ConnectionManager.system().createEventChannel().close();
        return resolved;
    }

    private static void save(Mirror mirror, Path file) {
        try {
            Files.write(file, mirror.bytes().toArray(JAVA_BYTE), StandardOpenOption.CREATE_NEW);
        } catch (IOException e) {
            throw new FixtureException("cannot write " + file + ": " + e, e);
        }
    }

    private static Duration duration(double seconds) {
        return Duration.ofNanos((long) (seconds * 1e9));
    }
}
