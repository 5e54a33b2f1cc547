package dev.verbsbench.bench.launcher.cluster;

import dev.verbsbench.bench.fork.PeerServer;
import dev.verbsbench.bench.host.Cpus;
import dev.verbsbench.bench.host.HostFacts;
import dev.verbsbench.bench.launcher.plan.Placement;
import dev.verbsbench.bench.launcher.plan.Plan;
import dev.verbsbench.bench.launcher.run.BenchmarkRun;
import dev.verbsbench.bench.launcher.run.OutputFolder;
import dev.verbsbench.bench.launcher.run.RunOptions;
import dev.verbsbench.bench.launcher.run.RunOutcome;
import dev.verbsbench.bench.launcher.run.RunTarget;
import dev.verbsbench.bindings.VerbsException;
import dev.verbsbench.fixtures.Adapter;
import dev.verbsbench.fixtures.DeviceChoice;
import dev.verbsbench.fixtures.FixtureException;
import dev.verbsbench.fixtures.Listener;
import dev.verbsbench.fixtures.PathSettings;
import dev.verbsbench.fixtures.PeerAddress;
import dev.verbsbench.fixtures.Token;
import dev.verbsbench.results.BadInputException;
import java.io.PrintStream;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** This rank's own work: an ordinary server, or an ordinary run. Both stay on the CPUs that the launcher gave it. */
final class LocalRank implements RankControl {
    private final Plan plan;
    private final RunOptions options;
    private final Token token;
    private final PrintStream err;
    private @Nullable Listener server;

    LocalRank(Plan plan, RunOptions options, Token token, PrintStream err) {
        this.plan = plan;
        this.options = options;
        this.token = token;
        this.err = err;
    }

    /** Why this rank cannot have the device, or the CPUs that are named for its roles; or empty. Each pair's run checks the path. */
    static String problem(RunOptions options, boolean measures, boolean serves) {
        try (Adapter adapter = Adapter.open(options.device().withPath(PathSettings.DEFAULT))) {
            Placement _ = Placement.of(
                    measures ? options.cpus() : null,
                    options.peerCpus(),
                    adapter.device().name(),
                    1,
                    serves);
            return "";
        } catch (FixtureException | VerbsException e) {
            return String.valueOf(e.getMessage());
        }
    }

    @Override
    public int serve(String address) {
        Listener started = asPairFailure(() -> {
            InetSocketAddress local = new InetSocketAddress(address, 0);
            DeviceChoice device = options.device().withPath(PathSettings.DEFAULT);
            try (Adapter adapter = Adapter.open(local.isUnresolved() ? device : device.at(local.getAddress()))) {
                String cpus = options.peerCpus() == null && "none".equals(options.cpus()) ? "none" : options.peerCpus();
                return PeerServer.listen(
                        local,
                        adapter.choice(),
                        token,
                        Placement.ofServer(cpus, adapter.device().name()));
            }
        });
        server = started;
        return started.port();
    }

    @Override
    public void stopServing() {
        if (server != null) {
            server.close();
            server = null;
        }
    }

    @Override
    public String measure(PeerAddress peer, String folder) {
        RunOutcome outcome =
                asPairFailure(() -> run(peer, OutputFolder.root(options.out()).resolve(folder)));
        return outcome.failures().stream().findFirst().orElse(outcome.measured() ? "" : "every row was skipped");
    }

    RunOutcome run(PeerAddress peer, @Nullable Path out) {
        return BenchmarkRun.start(plan, options, new RunTarget(peer, token, out, cpuBindingWarning()), null, err);
    }

    private static List<String> cpuBindingWarning() {
        List<Integer> allowed = Cpus.allowed();
        int online =
                Cpus.parse(HostFacts.collect().getOrDefault("cpusOnline", "0")).size();
        return allowed.size() < online && Cpus.separateCores(allowed).size() == 1
                ? List.of(
                        "the launcher bound the client's rank to one core, which the benchmark shares with the JIT and the collector; use mpirun --bind-to none, or srun -c 4")
                : List.of();
    }

    /** What one pair cannot do is that pair's failure, and no reason to end the job. */
    private static <T> T asPairFailure(Supplier<T> step) {
        try {
            return step.get();
        } catch (BadInputException | VerbsException e) {
            throw new FixtureException(String.valueOf(e.getMessage()), e);
        }
    }
}
