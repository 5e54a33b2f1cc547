package dev.verbsbench.bench.launcher.cluster;

import dev.verbsbench.fixtures.internal.Deadline;
import dev.verbsbench.fixtures.internal.FixtureException;
import dev.verbsbench.fixtures.internal.control.PeerAddress;
import dev.verbsbench.fixtures.internal.control.Token;
import dev.verbsbench.fixtures.internal.host.Ranges;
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
 * How the ranks find each other: rank 0 calls, each other rank answers, and rank 0 invites them. An answer repeats the
 * call's fresh nonce and the invitation every answer's, so nothing that an earlier job left can pass for this one's.
 */
final class RankRendezvous {
    private static final String CALL = "call";
    private static final String INVITATION = "invitation";
    private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    /** Rank 0's first word. */
    record Call(String nonce) {}

    /** Another rank's reply to it. */
    record Answer(String call, String nonce, RankInfo member) {}

    /** Where rank 0 listens, and the secret that it and every server of the job ask for. */
    record Invitation(List<String> nonces, PeerAddress address, String token) {}

    private final RendezvousFolder rendezvousFolder;
    private final Duration pollDeadline;
    private final String nonce = Token.nonce();
    private final Map<Integer, Answer> answers = new TreeMap<>();

    RankRendezvous(RendezvousFolder rendezvousFolder, Duration pollDeadline) {
        this.rendezvousFolder = rendezvousFolder;
        this.pollDeadline = pollDeadline;
    }

    /** For rank 0: every rank, in order. */
    List<RankInfo> callRoll(RankInfo self, int size) {
        rendezvousFolder.create();
        put(CALL, new Call(nonce));
        answers.put(0, new Answer(nonce, nonce, self));
        long start = System.nanoTime();
        while (true) {
            rendezvousFolder.refresh();
            missing(size)
                    .forEach(rank -> rendezvousFolder
                            .get(answerOf(rank), Answer.class)
                            .filter(answer -> nonce.equals(answer.call()))
                            .ifPresent(answer -> answers.put(rank, answer)));
            if (answers.size() == size) {
                return answers.values().stream().map(Answer::member).toList();
            }
            pause(start, pollDeadline, "no answer came from rank " + Ranges.format(missing(size)) + " of " + size);
        }
    }

    /** For rank 0, after the roll. */
    void invite(PeerAddress address, Token token) {
        put(
                INVITATION,
                new Invitation(answers.values().stream().map(Answer::nonce).toList(), address, token.reveal()));
    }

    /** For the other ranks. */
    Invitation answer(RankInfo self) {
        String name = answerOf(self.rank());
        String answered = "";
        long start = System.nanoTime();
        while (true) {
            rendezvousFolder.refresh();
            String call =
                    rendezvousFolder.get(CALL, Call.class).map(Call::nonce).orElse(answered);
            try {
                if (!call.equals(answered)) {
                    rendezvousFolder.put(name, new Answer(call, nonce, self));
                    answered = call;
                    start = System.nanoTime();
                }
                Optional<Invitation> invitation = rendezvousFolder
                        .get(INVITATION, Invitation.class)
                        .filter(found ->
                                found.nonces() != null && found.nonces().contains(nonce));
                if (invitation.isPresent() && rendezvousFolder.haveOneOwner(INVITATION, name)) {
                    return invitation.get();
                }
            } catch (IOException e) {
                // Rank 0 may be replacing a stale folder just now.
                if (System.nanoTime() - start > pollDeadline.toNanos()) {
                    throw unwritable(e);
                }
            }
            // Once it has called, rank 0 gives up first, since it can name the ranks that are missing.
            pause(
                    start,
                    answered.isEmpty() ? pollDeadline : pollDeadline.plusSeconds(2),
                    self.name() + " found no " + (answered.isEmpty() ? "sign of" : "invitation from") + " rank 0");
        }
    }

    private List<Integer> missing(int size) {
        return IntStream.range(0, size)
                .filter(rank -> !answers.containsKey(rank))
                .boxed()
                .toList();
    }

    private static String answerOf(int rank) {
        return "rank-" + rank;
    }

    private void put(String name, Record content) {
        try {
            rendezvousFolder.put(name, content);
        } catch (IOException e) {
            throw unwritable(e);
        }
    }

    private FixtureException unwritable(IOException e) {
        return new FixtureException(
                "cannot write in " + rendezvousFolder.root() + " (" + e
                        + "); choose a writable shared folder with --out",
                e);
    }

    private void pause(long start, Duration limit, String what) {
        if (System.nanoTime() - start > limit.toNanos()) {
            throw new FixtureException(what + " in " + rendezvousFolder.root().toAbsolutePath() + " within "
                    + pollDeadline.toSeconds() + " s (three times " + Deadline.VARIABLE
                    + "). Either the ranks have no shared folder, or one has ended;"
                    + " give --out a folder that every host sees, or pass --no-ranks for independent copies");
        }
        LockSupport.parkNanos(PAUSE_NANOS);
    }
}
