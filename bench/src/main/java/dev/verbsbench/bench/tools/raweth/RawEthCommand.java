package dev.verbsbench.bench.tools.raweth;

import dev.verbsbench.bench.ethernet.Headers;
import dev.verbsbench.bench.ethernet.RawPackets;
import dev.verbsbench.bench.ethernet.RssQueues;
import dev.verbsbench.bench.process.DeviceContention;
import dev.verbsbench.bindings.Device;
import dev.verbsbench.bindings.MacAddress;
import dev.verbsbench.bindings.Steering;
import dev.verbsbench.bindings.VerbsException;
import dev.verbsbench.fixtures.Adapter;
import dev.verbsbench.fixtures.Deadline;
import dev.verbsbench.fixtures.FixtureException;
import dev.verbsbench.fixtures.Owner;
import dev.verbsbench.results.BadInputException;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.net.InetAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import picocli.CommandLine.TypeConversionException;

/** Either end of raw_ethernet_bw. */
@Command(
        name = "raw-eth",
        sortOptions = false,
        customSynopsis = "java -jar benchmarks.jar raw-eth --client|--server -B MAC [-E MAC] [OPTION...]",
        description = "Send, receive or forward Ethernet frames on raw packet queue pairs, as raw_ethernet_bw does.",
        exitCodeListHeading = "%nExit status:%n",
        exitCodeList = {
            "0:done",
            "1:a limit was missed",
            "2:bad usage, or no raw packet queue pairs, RSS or CAP_NET_RAW; nothing was sent",
            "3:frames did not come, or stopped under a limit; the run broke off, or there was no rate to judge"
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  raw-eth --server -B 02:00:00:00:00:02 -D 5",
            "  raw-eth --client -B 02:00:00:00:00:01 -E 02:00:00:00:00:02 -s 64 -D 5"
        })
public final class RawEthCommand implements Callable<Integer> {
    private static final int LIMIT_MISSED = 1;
    private static final int FAILED = 3;
    private static final long SETTLED_NANOS = 1_000_000_000;

    @Mixin
    private final RawEthOptions flags = new RawEthOptions();

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    @Spec
    @SuppressWarnings("NullAway.Init") // picocli sets it.
    CommandSpec spec;

    private @Nullable Pcap pcap;

    private RawEthCommand() {}

    /** The command. An address must be a literal, so that no name is looked up. */
    public static CommandLine create() {
        return new CommandLine(new RawEthCommand())
                .registerConverter(MacAddress.class, reading(MacAddress::parse, "a MAC address like 02:00:00:00:00:01"))
                .registerConverter(InetAddress.class, reading(RawEthCommand::ip, "an IP address like 192.0.2.1"))
                .registerConverter(Integer.class, reading(RawEthCommand::number, "a whole number"))
                .registerConverter(int.class, reading(RawEthCommand::number, "a whole number"))
                .registerConverter(Duration.class, reading(RawEthCommand::seconds, "a number of seconds above 0"));
    }

    private static <T> ITypeConverter<T> reading(Function<String, T> parse, String what) {
        return text -> {
            try {
                return parse.apply(text);
            } catch (IllegalArgumentException e) {
                throw new TypeConversionException("'" + text + "' is not " + what);
            }
        };
    }

    private static InetAddress ip(String text) {
        // Java would also take 10.1 for 10.0.0.1.
        return InetAddress.ofLiteral(text.matches(".*:.*|(\\d+\\.){3}\\d+") ? text : "");
    }

    private static Integer number(String text) {
        return text.matches("0[xX]\\p{XDigit}+") ? Integer.decode(text) : Integer.valueOf(text);
    }

    private static Duration seconds(String text) {
        if (!text.matches("(?=.*[1-9])\\d{1,8}(\\.\\d{1,3})?")) {
            throw new IllegalArgumentException(text);
        }
        return Duration.ofMillis(new BigDecimal(text).movePointRight(3).longValueExact());
    }

    @Override
    public Integer call() {
        Headers toServer = flags.validate();
        try (Interruption interruption = new Interruption();
                Owner owner = new Owner()) {
            Adapter adapter;
            DeviceContention contention;
            FrameLoop loop;
            try {
                Duration _ = Deadline.limit();
                adapter = owner.own(Adapter.openEthernet(flags.choice()));
                // A query answers this without CAP_NET_RAW, so nobody gets the capability for a device that cannot do
                // it.
                if (flags.rss != null) {
                    Device device = adapter.device();
                    RssQueues.require(device.name(), device.attributes().rss(), flags.rss, toServer.hashFields());
                }
                RawPackets.require(adapter);
                // Ends share no name, and may be many, so all count as one party.
                contention = new DeviceContention(owner, adapter.device().name(), "raw-eth");
                loop = build(owner, adapter, toServer);
            } catch (FixtureException | VerbsException e) {
                throw new BadInputException(String.valueOf(e.getMessage()), e);
            }
            return interruption.exitWith(run(loop, adapter, contention, interruption));
        }
    }

    private FrameLoop build(Owner owner, Adapter adapter, Headers toServer) {
        RawEthQueues queues = new RawEthQueues(owner, adapter, flags, toServer);
        if (flags.receives()) {
            steer(owner, queues, adapter.port().number(), toServer);
        }
        // The file comes after all that a device may refuse, so that a second try does not find it in the way.
        pcap = flags.pcap == null ? null : owner.own(new Pcap(flags.pcap));
        Receiver receiver = flags.receives() ? new Receiver(owner, queues, flags, pcap) : null;
        FrameOutput output = null;
        if (flags.sendsItsOwn()) {
            output = new Sender(owner, queues, flags, flags.client ? toServer : toServer.reversed(), pcap);
        } else if (flags.forward && receiver != null) {
            output = new Forwarder(owner, queues, receiver, pcap);
        }
        return new FrameLoop(flags, receiver, output);
    }

    private void steer(Owner owner, RawEthQueues queues, int port, Headers toServer) {
        if (flags.promiscuous || flags.sniffer) {
            Steering.Kind kind = flags.sniffer ? Steering.Kind.SNIFFER : Steering.Kind.ALL_DEFAULT;
            owner.own(queues.createFlowRule(0, port, Steering.of(kind)));
        }
        if (flags.multicast) {
            owner.own(queues.pairs[0].attachMulticast(toServer.destination()));
        } else if (!flags.sniffer && flags.addresses.localMac != null) {
            for (int n = 0; n < flags.flows; n++) {
                Headers flow = toServer.flow(n);
                // A client cannot know whether its server answers or forwards.
                List<Headers> expected = flags.server ? List.of(flow) : List.of(flow.reversed(), flow.forwarded());
                for (Steering steering :
                        expected.stream().map(Headers::steering).distinct().toList()) {
                    owner.own(queues.createFlowRule(n, port, steering));
                }
            }
        }
    }

    private int run(FrameLoop loop, Adapter adapter, DeviceContention contention, Interruption interruption) {
        PrintWriter out = spec.commandLine().getOut();
        PrintWriter err = spec.commandLine().getErr();
        String where = adapter.device().name() + " port " + adapter.port().number();
        if (!adapter.kind().equals("hardware")) {
            err.println("Device " + adapter.device().name() + " is software: its figures are not those of a NIC.");
        }
        // Joining can take milliseconds, which a server does not have once frames come. It polls while it waits, too.
        contention.join();
        contention.warnIfPresent(err::println);
        err.println((flags.server ? "Waiting for frames on " : "Sending on ") + where + ".");
        List<String> failures = new ArrayList<>();
        attempt(
                failures,
                () -> loop.run(interruption::hasCome, nanos -> {
                    contention.warnIfPresent(err::println);
                    loop.tallies().forEach(counter -> out.println(counter.interval(nanos, where)));
                    loop.shares().ifPresent(shares -> shares.interval(nanos).forEach(out::println));
                }));
        contention.warnIfPresent(err::println);
        if (pcap != null) {
            attempt(failures, pcap::close);
        }
        loop.tallies().forEach(counter -> out.println(counter.totals(where)));
        loop.shares().ifPresent(shares -> shares.totals().forEach(out::println));
        if (loop.tallies().stream()
                .anyMatch(counter -> counter.rate().isPresent() && counter.nanos() < SETTLED_NANOS)) {
            err.println("A rate over less than a second shows mostly the JVM's warm-up; use -D 5 or more.");
        }
        loop.stoppage().ifPresent(stoppage -> {
            if (flags.limits.hasFloors()) {
                failures.add(stoppage + ", so no limit is met; let the sender run at least as long as the receiver");
            } else {
                err.println("Warning: " + stoppage + ", which the rate leaves out.");
            }
        });
        boolean missed = failures.isEmpty() && judge(loop.tallies(), out, failures);
        failures.forEach(failure -> err.println("verbsbench: " + failure));
        return missed ? LIMIT_MISSED : failures.isEmpty() ? 0 : FAILED;
    }

    /** The totals are printed whatever went wrong. */
    private static void attempt(List<String> failures, Runnable step) {
        try {
            step.run();
        } catch (FixtureException | VerbsException e) {
            failures.add(String.valueOf(e.getMessage()));
        }
    }

    /** Says whether a limit was missed. */
    private boolean judge(List<FrameCounter> tallies, PrintWriter out, List<String> failures) {
        List<String> misses = new ArrayList<>();
        for (FrameCounter counter : tallies) {
            counter.rate().ifPresent(rate -> misses.addAll(flags.limits.misses(counter.direction(), rate)));
            if (counter.rate().isEmpty() && flags.limits.hasFloors()) {
                failures.add("too few frames were " + counter.direction() + " to judge a limit; raise -n or use -D");
            }
        }
        misses.forEach(out::println);
        return !misses.isEmpty();
    }
}
