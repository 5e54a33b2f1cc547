package dev.verbsbench.bench.launcher.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.verbsbench.bench.launcher.plan.Plan;
import dev.verbsbench.bench.launcher.run.BenchmarkRun;
import dev.verbsbench.bench.launcher.run.RunOptions;
import dev.verbsbench.fixtures.internal.Deadline;
import dev.verbsbench.fixtures.internal.FixtureException;
import dev.verbsbench.fixtures.internal.control.Control;
import dev.verbsbench.fixtures.internal.control.Token;
import dev.verbsbench.results.BadInputException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of a run under a launcher, and the choice of this process's role. */
public final class Cluster {
    @Option(
            names = "--pairs",
            paramLabel = "WHICH",
            description = "Under srun or mpirun with more than two ranks: disjoint (default), or all in rounds.")
    private @Nullable Schedule schedule;

    @Option(names = "--no-ranks", description = "Under srun or mpirun, run as an independent copy.")
    private boolean alone;

    /** Whether this process is one rank of a job, and no run of its own. */
    public boolean applies(RunOptions options) {
        boolean ranked = !alone && options.peer() == null && Rank.here().isPresent();
        if (!ranked && schedule != null) {
            throw new BadInputException(
                    "--pairs needs two or more ranks; start the jar with srun or mpirun, without --peer and --no-ranks");
        }
        return ranked;
    }

    /** This rank's part in the job. Empty on every rank but 0, which speaks for the job. */
    public Optional<BenchmarkRun.Outcome> carryOut(Plan plan, RunOptions options, PrintStream err) {
        Rank rank = Rank.here().orElseThrow();
        checkUsage(rank, plan, options.out());
        RankInfo self = RankInfo.here(
                rank.index(),
                LocalRank.problem(options, schedule().measures(rank), schedule().serves(rank)));
        if (rank.index() == 0) {
            return Optional.of(lead(rank, self, plan, options, err));
        }
        follow(rank, self, plan, options);
        return Optional.empty();
    }

    /** Every rank finds these for itself, so that none waits for one that has refused. */
    private static void checkUsage(Rank rank, Plan plan, @Nullable Path out) {
        if (rank.size() > 2
                && (plan.jmh().resultFile().isPresent()
                        || plan.jmh().getOutput().hasValue())) {
            throw new BadInputException(
                    "every pair would overwrite the file of -rf, -rff or -o; leave these out, and find each pair's results.json and jmh.log under pairs/ in the run folder");
        }
        String[] content = out == null ? null : out.toFile().list();
        if (content == null
                ? out != null && Files.isRegularFile(out)
                : Stream.of(content).anyMatch(name -> !name.equals(RendezvousFolder.name(rank.job())))) {
            throw new BadInputException(out
                    + " exists and is not an empty folder, and a run never overwrites anything; choose another --out");
        }
    }

    private BenchmarkRun.Outcome lead(Rank rank, RankInfo self, Plan plan, RunOptions options, PrintStream err) {
        Token token = Token.random();
        LocalRank worker = new LocalRank(plan, options, root(options), token, err);
        Schedule chosen = schedule();
        try (RankGroup rankGroup = assemble(rank, self, options, worker, token)) {
            List<RankInfo> members = rankGroup.members();
            for (RankInfo member : members) {
                if (!member.problem().isEmpty()) {
                    throw new BadInputException(member.name() + ": " + member.problem());
                }
            }
            if (rank.size() == 2) {
                return worker.run(
                        rankGroup.serve(chosen.rounds(members).getFirst().getFirst()), options.out());
            }
            return new PairRounds(
                            rankGroup,
                            chosen,
                            root(options),
                            BenchmarkRun.newFolder(options.out()),
                            options.label(),
                            err)
                    .carryOut(plan.jmh().shouldFailOnError().orElse(false));
        }
    }

    private static RankGroup assemble(Rank rank, RankInfo self, RunOptions options, RankControl worker, Token token) {
        try (RendezvousFolder rendezvousFolder = new RendezvousFolder(root(options), rank.job())) {
            RankRendezvous rendezvous = new RankRendezvous(rendezvousFolder, pollDeadline());
            return RankGroup.assemble(
                    rendezvous, rendezvous.callRoll(self, rank.size()), worker, token, pollDeadline());
        }
    }

    private static void follow(Rank rank, RankInfo self, Plan plan, RunOptions options) {
        RankRendezvous.Invitation invitation;
        Control leader;
        try (RendezvousFolder rendezvousFolder = new RendezvousFolder(root(options), rank.job())) {
            invitation = new RankRendezvous(rendezvousFolder, pollDeadline()).answer(self);
            leader = RankGroup.join(self, invitation);
            rendezvousFolder.leave();
        }
        // The progress of many pairs at once would be unreadable; their failures reach rank 0.
        PrintStream quiet = new PrintStream(OutputStream.nullOutputStream(), false, UTF_8);
        try (leader) {
            RemoteRank.obey(leader, new LocalRank(plan, options, root(options), new Token(invitation.token()), quiet));
        } catch (FixtureException e) {
            throw new FixtureException(self.name() + " has lost rank 0: " + e.getMessage(), e);
        }
    }

    private Schedule schedule() {
        return Objects.requireNonNullElse(schedule, Schedule.DISJOINT);
    }

    private static Path root(RunOptions options) {
        return Objects.requireNonNullElse(options.out(), Path.of("runs"));
    }

    /** Launchers start their ranks seconds apart, and each then starts a JVM from a shared disk. */
    private static Duration pollDeadline() {
        return Deadline.limit().multipliedBy(3);
    }
}
