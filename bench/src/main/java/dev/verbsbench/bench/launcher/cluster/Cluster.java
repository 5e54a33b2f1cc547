package dev.verbsbench.bench.launcher.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.verbsbench.bench.command.Usage;
import dev.verbsbench.bench.launcher.plan.Plan;
import dev.verbsbench.bench.launcher.run.JmhOutputs;
import dev.verbsbench.bench.launcher.run.OutputFolder;
import dev.verbsbench.bench.launcher.run.RunOptions;
import dev.verbsbench.bench.launcher.run.RunOutcome;
import dev.verbsbench.fixtures.Control;
import dev.verbsbench.fixtures.Deadline;
import dev.verbsbench.fixtures.FixtureException;
import dev.verbsbench.fixtures.Token;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of a run under srun or mpirun, and the choice of this process's role. */
public final class Cluster {
    @Option(
            names = "--pairs",
            paramLabel = "WHICH",
            description = "Under srun or mpirun with more than two ranks: disjoint (default), or all in rounds.")
    private @Nullable Schedule schedule;

    @Option(names = "--no-ranks", description = "Under srun or mpirun, run as an independent copy.")
    private boolean noRanks;

    /** Whether this process is one rank of a job, and no run of its own. */
    public boolean applies(RunOptions options) {
        boolean ranked = !noRanks && options.peer() == null && Rank.here().isPresent();
        Usage.require(
                ranked || schedule == null,
                "--pairs needs two or more ranks; start the jar with srun or mpirun, without --peer and --no-ranks");
        return ranked;
    }

    /** This rank's part in the job. Empty on every rank but 0, whose outcome is that of the job. */
    public Optional<RunOutcome> run(Plan plan, RunOptions options, PrintStream err) {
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

    /** Every rank checks these itself, so that none waits for one that has refused. */
    private static void checkUsage(Rank rank, Plan plan, @Nullable Path out) {
        Usage.require(
                rank.size() == 2 || JmhOutputs.of(plan.jmh()).isEmpty(),
                "every pair would overwrite the file of -rf, -rff or -o; leave these out, and find each pair's results.json and jmh.log under pairs/ in the run folder");
        OutputFolder.requireEmpty(out, RendezvousFolder.name(rank.job()), "");
    }

    private RunOutcome lead(Rank rank, RankInfo self, Plan plan, RunOptions options, PrintStream err) {
        Token token = Token.random();
        LocalRank local = new LocalRank(plan, options, token, err);
        Schedule chosen = schedule();
        try (RankGroup group = connectAll(rank, self, options, local, token)) {
            List<RankInfo> members = group.members();
            members.forEach(
                    member -> Usage.require(member.problem().isEmpty(), member.name() + ": " + member.problem()));
            if (rank.size() == 2) {
                return local.run(group.serve(chosen.rounds(members).getFirst().getFirst()), options.out());
            }
            return new PairRounds(
                            group, chosen, root(options), OutputFolder.create(options.out()), options.label(), err)
                    .run(plan.jmh().shouldFailOnError().orElse(false));
        }
    }

    private static RankGroup connectAll(Rank rank, RankInfo self, RunOptions options, RankControl local, Token token) {
        try (RendezvousFolder files = new RendezvousFolder(root(options), rank.job())) {
            RankRendezvous rendezvous = new RankRendezvous(files, timeout());
            return RankGroup.connectAll(rendezvous, rendezvous.awaitRanks(self, rank.size()), local, token, timeout());
        }
    }

    private static void follow(Rank rank, RankInfo self, Plan plan, RunOptions options) {
        RankRendezvous.LeaderAddress address;
        Control leader;
        try (RendezvousFolder files = new RendezvousFolder(root(options), rank.job())) {
            address = new RankRendezvous(files, timeout()).register(self);
            leader = RankGroup.join(self, address);
            files.leave();
        }
        // The progress of many pairs at once would be unreadable; their failures reach rank 0.
        PrintStream quiet = new PrintStream(OutputStream.nullOutputStream(), false, UTF_8);
        try (leader) {
            RemoteRank.answerRequests(leader, new LocalRank(plan, options, new Token(address.token()), quiet));
        } catch (FixtureException e) {
            throw new FixtureException(self.name() + " has lost rank 0: " + e.getMessage(), e);
        }
    }

    private Schedule schedule() {
        return Objects.requireNonNullElse(schedule, Schedule.DISJOINT);
    }

    private static Path root(RunOptions options) {
        return OutputFolder.root(options.out());
    }

    /** srun and mpirun start their ranks seconds apart, and each then starts a JVM from a shared disk. */
    private static Duration timeout() {
        return Deadline.limit().multipliedBy(3);
    }
}
