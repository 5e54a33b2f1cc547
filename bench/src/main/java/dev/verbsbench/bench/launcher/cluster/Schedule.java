package dev.verbsbench.bench.launcher.cluster;

import dev.verbsbench.results.internal.model.Pair;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Which ranks measure against which, and when. The lower rank of a pair is its client. */
enum Schedule {
    /** The first half against the second, which crosses hosts where a launcher fills one host after the other. */
    DISJOINT,

    ALL;

    /** Whether the rank is the client of any pair. */
    boolean measures(Rank rank) {
        return rank.index() < (this == ALL ? rank.size() - 1 : rank.size() / 2);
    }

    /** Whether the rank is the server of any pair. */
    boolean serves(Rank rank) {
        return rank.index() >= (this == ALL ? 1 : rank.size() / 2);
    }

    /** No machine is in two pairs of a round, so no pair disturbs another or finds JMH's lock taken. */
    List<List<Pair>> rounds(List<RankInfo> members) {
        List<List<Pair>> rounds = new ArrayList<>();
        List<Set<String>> busy = new ArrayList<>();
        for (Pair pair : this == ALL ? all(members) : disjoint(members)) {
            String client = members.get(pair.client()).machine();
            String server = members.get(pair.server()).machine();
            int round = 0;
            while (round < rounds.size()
                    && (busy.get(round).contains(client) || busy.get(round).contains(server))) {
                round++;
            }
            if (round == rounds.size()) {
                rounds.add(new ArrayList<>());
                busy.add(new HashSet<>());
            }
            rounds.get(round).add(pair);
            busy.get(round).addAll(List.of(client, server));
        }
        return rounds;
    }

    /** An odd rank out takes a second turn with rank 0, so that no host goes unmeasured. */
    private static List<Pair> disjoint(List<RankInfo> members) {
        int half = members.size() / 2;
        List<Pair> pairs = new ArrayList<>();
        for (int client = 0; client < half; client++) {
            pairs.add(pair(members, client, client + half));
        }
        if (members.size() % 2 == 1) {
            pairs.add(pair(members, 0, members.size() - 1));
        }
        return pairs;
    }

    /** In the order of a round-robin tournament: rank 0 stays, the others turn, and an odd count adds a bye. */
    private static List<Pair> all(List<RankInfo> members) {
        int turning = members.size() - 1 + members.size() % 2;
        List<Pair> pairs = new ArrayList<>();
        for (int turn = 0; turn < turning; turn++) {
            for (int step = 0; step <= turning / 2; step++) {
                int one = step == 0 ? 0 : 1 + Math.floorMod(turn - step, turning);
                int other = 1 + (turn + step) % turning;
                if (Math.max(one, other) < members.size()) {
                    pairs.add(pair(members, Math.min(one, other), Math.max(one, other)));
                }
            }
        }
        return pairs;
    }

    private static Pair pair(List<RankInfo> members, int client, int server) {
        return new Pair(
                client, server, members.get(client).host(), members.get(server).host());
    }
}
