package dev.verbsbench.bench.launcher.cluster;

import dev.verbsbench.bench.host.Ranges;
import dev.verbsbench.fixtures.Deadline;
import dev.verbsbench.fixtures.FixtureException;
import dev.verbsbench.fixtures.PeerAddress;
import dev.verbsbench.fixtures.Token;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/**
 * How the ranks find each other, in three kinds of file: rank 0 announces the job, each other rank registers, and rank 0
 * publishes its address. A registration repeats the announcement's fresh nonce, and the address file every registration's,
 * so no file that an earlier job left can pass for this job's.
 */
final class RankRendezvous {
    private static final String ANNOUNCEMENT = "announcement";
    private static final String LEADER = "leader";
    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    /** Rank 0's first file. */
    record Announcement(String nonce) {}

    /** Another rank's reply to it. */
    record Registration(String announcement, String nonce, RankInfo member) {}

    /** Where rank 0 listens, and the secret that it and every server of the job ask for. */
    record LeaderAddress(List<String> nonces, PeerAddress address, String token) {}

    private final RendezvousFolder files;
    private final Duration timeout;
    private final String nonce = Token.nonce();
    private final Map<Integer, Registration> registrations = new TreeMap<>();

    RankRendezvous(RendezvousFolder files, Duration timeout) {
        this.files = files;
        this.timeout = timeout;
    }

    /** For rank 0: announces the job, and returns every rank in order once all have registered. */
    List<RankInfo> awaitRanks(RankInfo self, int size) {
        files.create();
        put(ANNOUNCEMENT, new Announcement(nonce));
        registrations.put(0, new Registration(nonce, nonce, self));
        long start = System.nanoTime();
        while (true) {
            files.refresh();
            missing(size)
                    .forEach(rank -> files.get(fileOf(rank), Registration.class)
                            .filter(found -> nonce.equals(found.announcement()))
                            .ifPresent(found -> registrations.put(rank, found)));
            if (registrations.size() == size) {
                return registrations.values().stream().map(Registration::member).toList();
            }
            pause(start, timeout, "no answer came from rank " + Ranges.format(missing(size)) + " of " + size);
        }
    }

    /** For rank 0, once all have registered. */
    void publishAddress(PeerAddress address, Token token) {
        put(
                LEADER,
                new LeaderAddress(
                        registrations.values().stream().map(Registration::nonce).toList(), address, token.reveal()));
    }

    /** For the other ranks: registers, and waits for rank 0's address. */
    LeaderAddress register(RankInfo self) {
        String name = fileOf(self.rank());
        String registeredFor = "";
        long start = System.nanoTime();
        while (true) {
            files.refresh();
            String announcement = files.get(ANNOUNCEMENT, Announcement.class)
                    .map(Announcement::nonce)
                    .orElse(registeredFor);
            try {
                if (!announcement.equals(registeredFor)) {
                    files.put(name, new Registration(announcement, nonce, self));
                    registeredFor = announcement;
                    start = System.nanoTime();
                }
                Optional<LeaderAddress> leader = files.get(LEADER, LeaderAddress.class)
                        .filter(found ->
                                found.nonces() != null && found.nonces().contains(nonce));
                if (leader.isPresent() && files.haveOneOwner(LEADER, name)) {
                    return leader.get();
                }
            } catch (IOException e) {
                // Rank 0 may be replacing a stale folder just now.
                if (System.nanoTime() - start > timeout.toNanos()) {
                    throw unwritable(e);
                }
            }
            // Once it has announced the job, rank 0 gives up first, since it can name the ranks that are missing.
            pause(
                    start,
                    registeredFor.isEmpty() ? timeout : timeout.plusSeconds(2),
                    self.name() + " found no " + (registeredFor.isEmpty() ? "sign of" : "address of") + " rank 0");
        }
    }

    private List<Integer> missing(int size) {
        return IntStream.range(0, size)
                .filter(rank -> !registrations.containsKey(rank))
                .boxed()
                .toList();
    }

    private static String fileOf(int rank) {
        return "rank-" + rank;
    }

    private void put(String name, Record content) {
        try {
            files.put(name, content);
        } catch (IOException e) {
            throw unwritable(e);
        }
    }

    private FixtureException unwritable(IOException e) {
        return new FixtureException(
                "cannot write in " + files.root() + " (" + e + "); choose a writable shared folder with --out", e);
    }

    private void pause(long start, Duration limit, String what) {
        if (System.nanoTime() - start > limit.toNanos()) {
            throw new FixtureException(what + " in " + files.root().toAbsolutePath() + " within "
                    + timeout.toSeconds() + " s (three times " + Deadline.VARIABLE
                    + "). Either the ranks have no shared folder, or one has ended;"
                    + " give --out a folder that every host sees, or pass --no-ranks for independent copies");
        }
        LockSupport.parkNanos(POLL_NANOS);
    }
}
