package dev.verbsbench.bench.tools.pingpong;

import dev.verbsbench.bench.process.DeviceContention;
import dev.verbsbench.bindings.VerbsException;
import dev.verbsbench.fixtures.Adapter;
import dev.verbsbench.fixtures.FixtureException;
import dev.verbsbench.fixtures.Owner;
import dev.verbsbench.results.BadInputException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** Either end of ibv_rc_pingpong. */
@Command(
        name = "pingpong",
        sortOptions = false,
        customSynopsis = "java -jar benchmarks.jar pingpong [OPTION...] [HOST]",
        description = "Time RC round trips as ibv_rc_pingpong does, against it or against this command.",
        exitCodeListHeading = "%nExit status:%n",
        exitCodeList = {
            "0:done",
            "2:bad usage, or the device lacks a feature; nothing was run",
            "3:the peer, the path or the check failed"
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  pingpong -s 64 -n 100000 --warmup 1000000",
            "  pingpong -s 64 -n 100000 --warmup 1000000 node1",
            "Either of these can be: ibv_rc_pingpong -s 64 -n 1100000 [node1]"
        })
public final class PingpongCommand implements Runnable {
    private static final int SAMPLES_FOR_EVERY_PERCENTILE = 10_000;

    @Mixin
    private final PingpongOptions flags = new PingpongOptions();

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    private PingpongCommand() {}

    /** The command, parsing as the C program does: a repeated flag's last value counts, and numbers may be hex or octal. */
    public static CommandLine create() {
        return new CommandLine(new PingpongCommand())
                .setOverwrittenOptionsAllowed(true)
                .registerConverter(int.class, PingpongCommand::number)
                .registerConverter(Integer.class, PingpongCommand::number);
    }

    private static Integer number(String text) {
        try {
            return Integer.decode(text);
        } catch (NumberFormatException e) {
            throw new TypeConversionException("'" + text + "' is not a whole number up to " + Integer.MAX_VALUE);
        }
    }

    @Override
    public void run() {
        flags.validate();
        try (Owner owner = new Owner()) {
            Adapter adapter = refusing(() -> {
                Adapter.requireWire(flags.choice().name());
                return owner.own(Adapter.open(flags.choice()));
            });
            announce(adapter);
            PingpongEnd side = refusing(() -> new PingpongEnd(owner, adapter, flags));
            PingpongLoop loop = refusing(() -> new PingpongLoop(owner, side, flags));
            JitWatch jit = new JitWatch(flags.warmup);
            DeviceContention contention = exchangeAddresses(owner, adapter, side);
            PingpongLoop.Timing timing = loop.play(jit);
            contention.warnIfPresent(System.err::println);
            jit.warning(timing.nanos()).ifPresent(System.err::println);
            Figures.lines(flags.size, flags.iterations, timing).forEach(System.out::println);
            long samples = timing.roundTrips().getTotalCount();
            if (samples > 0 && samples < SAMPLES_FOR_EVERY_PERCENTILE - 1) {
                System.err.println("With so few round trips p99.99 is only the maximum; it needs -n "
                        + SAMPLES_FOR_EVERY_PERCENTILE + " or more.");
            }
            if (flags.check) {
                check(side.payload.invalidPages());
            }
        }
    }

    /** Nothing has run while an end is being set up, so a failure there is a refusal. */
    private static <T> T refusing(Supplier<T> step) {
        try {
            return step.get();
        } catch (FixtureException | VerbsException e) {
            throw new BadInputException(String.valueOf(e.getMessage()));
        }
    }

    private void announce(Adapter adapter) {
        System.err.println("Device " + adapter.device().name()
                + switch (adapter.kind()) {
                    case "builtin" ->
                        (flags.device == null ? ", because this machine has no RDMA device" : "")
                                + ": it reaches only this host, and figures show the cost of the binding and the JDK, not of a NIC.";
                    case "emulated" -> ", a software device: figures are not those of a NIC.";
                    default -> ", port " + adapter.port().number() + ".";
                });
    }

    /** The other end's clock may start as this returns, so the check for other runs comes before that. */
    private DeviceContention exchangeAddresses(Owner owner, Adapter adapter, PingpongEnd side) {
        AtomicReference<DeviceContention> contention = new AtomicReference<>();
        System.out.println("  local address:  " + side.address);
        Consumer<QueueAddress> connect = peer -> {
            System.out.println("  remote address: " + peer);
            side.connect(peer);
            // Both ends come to the same name.
            String party = Stream.of(side.address, peer)
                    .map(String::valueOf)
                    .sorted()
                    .toList()
                    .toString();
            DeviceContention others =
                    new DeviceContention(owner, adapter.device().name(), party);
            others.join();
            others.warnIfPresent(System.err::println);
            contention.set(others);
        };
        String host = flags.host;
        if (host != null) {
            PingpongExchange.asClient(host, flags.port, side.address, connect);
        } else {
            PingpongExchange.asServer(
                    flags.bind,
                    flags.port,
                    port -> System.err.println("Listening on port " + port + "."),
                    side.address,
                    connect);
        }
        return Objects.requireNonNull(contention.get());
    }

    private void check(List<Integer> invalidPages) {
        invalidPages.forEach(page -> System.out.println("invalid data in page " + page));
        if (!invalidPages.isEmpty()) {
            throw new FixtureException("the buffer check failed: the bytes received are not those of -c"
                    + (flags.isClient() ? "" : "; if the client ran without -c, give it that too"));
        }
    }
}
