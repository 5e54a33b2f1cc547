package dev.verbsbench.bench.launcher.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.verbsbench.bench.launcher.run.RunOutcome;
import dev.verbsbench.fixtures.Control;
import dev.verbsbench.fixtures.FixtureException;
import dev.verbsbench.fixtures.PeerAddress;
import dev.verbsbench.fixtures.Token;
import dev.verbsbench.results.internal.model.Environment;
import dev.verbsbench.results.internal.model.Pair;
import dev.verbsbench.results.internal.read.Inputs;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Ranks as threads, with real files and sockets, and with stand-ins for the server and the run. */
@Timeout(120)
class JobTest {
    private static final String JOB = "job";
    private static final Duration LONG = Duration.ofSeconds(60);
    private static final Duration BRIEF = Duration.ofMillis(200);
    private static final PeerAddress NOWHERE = new PeerAddress("127.0.0.1", 1);

    @TempDir
    Path root;

    private final Map<Integer, Control> connections = new ConcurrentHashMap<>();
    private final List<String> bound = new CopyOnWriteArrayList<>();
    private final List<Future<?>> followers = new ArrayList<>();

    private final class StandIn implements RankControl {
        private final Consumer<String> beforeMeasuring;

        StandIn(Consumer<String> beforeMeasuring) {
            this.beforeMeasuring = beforeMeasuring;
        }

        @Override
        public int serve(String address) {
            bound.add(address);
            return 1;
        }

        @Override
        public void stopServing() {}

        @Override
        public String measure(PeerAddress server, String folder) {
            beforeMeasuring.accept(folder);
            try (Stream<Path> files = Files.list(Path.of("src/test/resources/run-format-1"))) {
                Path target = Files.createDirectory(root.resolve(folder));
                for (Path file : files.toList()) {
                    Files.copy(file, target.resolve(file.getFileName()));
                }
                return "";
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    private static RankInfo member(int rank) {
        return new RankInfo(rank, "node", "machine", "network", "");
    }

    private static <T> Future<T> background(Callable<T> work) {
        FutureTask<T> task = new FutureTask<>(work);
        Thread.ofPlatform().daemon().start(task);
        return task;
    }

    private RankGroup connectAll(int size, RankControl rankControl) {
        for (int i = 1; i < size; i++) {
            RankInfo self = member(i);
            followers.add(background(() -> {
                try (RendezvousFolder files = new RendezvousFolder(root, JOB)) {
                    RankRendezvous.LeaderAddress leaderAddress = new RankRendezvous(files, LONG).register(self);
                    bound.add(leaderAddress.address().host());
                    connections.put(self.rank(), RankGroup.join(self, leaderAddress));
                    files.leave();
                }
                try (Control leader = connections.get(self.rank())) {
                    RemoteRank.answerRequests(leader, rankControl);
                }
                return self;
            }));
        }
        try (RendezvousFolder files = new RendezvousFolder(root, JOB)) {
            RankRendezvous rendezvous = new RankRendezvous(files, LONG);
            return RankGroup.connectAll(
                    rendezvous, rendezvous.awaitRanks(member(0), size), rankControl, Token.random(), LONG);
        }
    }

    private RunOutcome runJob(int size, Consumer<String> beforeMeasuring) {
        try (RankGroup group = connectAll(size, new StandIn(beforeMeasuring))) {
            assertThat(root).isEmptyDirectory();
            PrintStream quiet = new PrintStream(OutputStream.nullOutputStream(), false, UTF_8);
            return new PairRounds(group, Schedule.ALL, root, root, null, quiet).run(false);
        }
    }

    private List<String> pairsWithRows() {
        return Inputs.read(root).rows().stream()
                .map(row -> row.key().pair().ranks())
                .distinct()
                .toList();
    }

    /** What a job of the same name leaves when it is killed. */
    private void leaveStaleFiles() throws IOException {
        try (RendezvousFolder stale = new RendezvousFolder(root, JOB)) {
            stale.create();
            stale.put("announcement", new RankRendezvous.Announcement("old"));
            stale.put("rank-1", new RankRendezvous.Registration("old", "older", member(1)));
            stale.put("leader", new RankRendezvous.LeaderAddress(List.of("old", "older"), NOWHERE, "spent"));
            stale.leave();
        }
    }

    @Test
    void aJobOnOneHostStaysOnLoopbackAndIgnoresStaleFiles() throws Exception {
        leaveStaleFiles();
        assertThat(runJob(3, _ -> {}).failures()).isEmpty();
        assertThat(pairsWithRows()).containsExactlyInAnyOrder("0-1", "0-2", "1-2");
        assertThat(bound).hasSize(5).containsOnly("127.0.0.1");
        for (Future<?> follower : followers) {
            assertThat(follower.get()).isNotNull();
        }
    }

    @Test
    void aSignalGathersWhatThePairsSaveAsTheyWindDown() throws Exception {
        List<RankInfo> members = List.of(member(0), member(1), member(2));
        List<List<Pair>> rounds = Schedule.ALL.rounds(members);
        Pair pair = rounds.getFirst().getFirst();
        JobEnvironment job = new JobEnvironment(root, null, members, rounds);
        job.begin(List.of(pair));
        Path own = Files.createDirectories(root.resolve(pair.folder()));
        Files.writeString(own.resolve("environment.json"), "{\"status\": \"running\"}");

        Future<?> signal = background(() -> {
            job.interrupt(LONG);
            return job;
        });
        while (!Files.readString(root.resolve("environment.json")).contains("interrupted")) {
            Thread.sleep(10);
        }
        new StandIn(_ -> {}).measure(NOWHERE, "saved");
        Path saved = root.resolve("saved");
        for (String file : saved.toFile().list((_, name) -> name.startsWith("results"))) {
            Files.move(saved.resolve(file), own.resolve(file));
        }
        Files.move(saved.resolve("environment.json"), own.resolve("environment.json"), StandardCopyOption.ATOMIC_MOVE);
        signal.get();

        assertThat(Files.readAllLines(root.resolve("summary.csv"))).hasSizeGreaterThan(1);
        assertThat(Inputs.read(root).environment().orElseThrow().pairs())
                .extracting(Environment.PairStatus::status)
                .containsExactly("interrupted", "waiting", "waiting");
    }

    @Test
    void aCallerWithoutTheTokenTakesNoRanksPlace() throws Exception {
        Future<RankGroup> group = background(() -> {
            try (RendezvousFolder files = new RendezvousFolder(root, JOB)) {
                RankRendezvous rendezvous = new RankRendezvous(files, LONG);
                return RankGroup.connectAll(
                        rendezvous, rendezvous.awaitRanks(member(0), 2), new StandIn(_ -> {}), Token.random(), LONG);
            }
        });
        try (RendezvousFolder files = new RendezvousFolder(root, JOB)) {
            RankRendezvous.LeaderAddress real = new RankRendezvous(files, LONG).register(member(1));
            assertThatThrownBy(() -> RankGroup.join(
                            member(1), new RankRendezvous.LeaderAddress(List.of(), real.address(), "guess")))
                    .hasMessageContaining("wrong token");
            assertThat(group).isNotDone();
            RankGroup.join(member(1), real).close();
            files.leave();
        }
        group.get().close();
    }

    @Test
    void aRankTakesNoOrdersFromAListenerWithoutTheToken() throws IOException {
        try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Future<?> _ = background(() -> {
                try (Control rank = Control.accept(listener.accept(), Token.NONE, "the rank")
                        .control()) {
                    return rank.awaitEnd();
                }
            });
            PeerAddress address = new PeerAddress(listener.getInetAddress().getHostAddress(), listener.getLocalPort());
            assertThatThrownBy(() ->
                            RankGroup.join(member(1), new RankRendezvous.LeaderAddress(List.of(), address, "ours")))
                    .hasMessageContainingAll("cannot join rank 0", "did not prove");
        }
    }

    @Test
    void aStaleAddressFileIsNeverTaken() throws IOException {
        leaveStaleFiles();
        try (RendezvousFolder files = new RendezvousFolder(root, JOB)) {
            assertThatThrownBy(() -> new RankRendezvous(files, BRIEF).register(member(1)))
                    .hasMessageContaining("found no address of rank 0");
        }
        assertThat(root).isEmptyDirectory();
    }

    @Test
    void theFilesAreTheOwnersAloneAndOthersAreNotRead() throws IOException {
        leaveStaleFiles();
        Path folder = root.resolve(RendezvousFolder.name(JOB));
        assertThat(Files.getPosixFilePermissions(folder)).isEqualTo(PosixFilePermissions.fromString("rwx------"));
        assertThat(Files.getPosixFilePermissions(folder.resolve("leader")))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
        try (RendezvousFolder files = new RendezvousFolder(root, JOB)) {
            assertThat(files.get("announcement", RankRendezvous.Announcement.class))
                    .isPresent();
            Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwxrwx"));
            assertThat(files.get("announcement", RankRendezvous.Announcement.class))
                    .isEmpty();
        }
    }

    @Test
    void withoutASharedFolderBothSidesSaySo() {
        try (RendezvousFolder ours = new RendezvousFolder(root.resolve("a"), JOB);
                RendezvousFolder theirs = new RendezvousFolder(root.resolve("b"), JOB)) {
            assertThatThrownBy(() -> new RankRendezvous(ours, BRIEF).awaitRanks(member(0), 4))
                    .isInstanceOf(FixtureException.class)
                    .hasMessageContainingAll("rank 1,2,3 of 4", "no shared folder", "--no-ranks");
            assertThatThrownBy(() -> new RankRendezvous(theirs, BRIEF).register(member(1)))
                    .hasMessageContainingAll("no sign of rank 0", "no shared folder");
        }
        assertThat(root.resolve("a")).isEmptyDirectory();
    }

    @Test
    void aRankThatDiesWhileMeasuringCostsOnlyItsOwnPairs() {
        Semaphore never = new Semaphore(0);
        RunOutcome outcome = runJob(4, folder -> {
            if (folder.equals("pairs/2-3")) {
                connections.get(2).close();
                never.acquireUninterruptibly();
            }
        });
        assertThat(outcome.measured()).isTrue();
        assertThat(outcome.failures())
                .hasSize(3)
                .allMatch(connection -> connection.contains("has ended or was killed"));
        assertThat(pairsWithRows()).containsExactlyInAnyOrder("0-1", "0-3", "1-3");
        assertThat(Inputs.read(root).failures()).anyMatch(connection -> connection.startsWith("pair 2-3"));
        assertThatThrownBy(followers.get(1)::get).hasCauseInstanceOf(FixtureException.class);
    }
}
