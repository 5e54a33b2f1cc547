package dev.verbsbench.bench.launcher.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.verbsbench.results.internal.model.Pair;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ScheduleTest {
    private static List<RankInfo> members(int count, int perHost) {
        return IntStream.range(0, count)
                .mapToObj(rank -> new RankInfo(rank, "n" + rank / perHost, "m" + rank / perHost, "", ""))
                .toList();
    }

    private static List<List<String>> ranks(Schedule schedule, int count, int perHost) {
        return schedule.rounds(members(count, perHost)).stream()
                .map(round -> round.stream().map(Pair::ranks).toList())
                .toList();
    }

    @Test
    void disjointPairsCrossHostsAndLeaveNoRankOut() {
        assertThat(ranks(Schedule.DISJOINT, 2, 1)).containsExactly(List.of("0-1"));
        assertThat(ranks(Schedule.DISJOINT, 4, 1)).containsExactly(List.of("0-2", "1-3"));
        assertThat(ranks(Schedule.DISJOINT, 5, 1)).containsExactly(List.of("0-2", "1-3"), List.of("0-4"));
        assertThat(ranks(Schedule.DISJOINT, 4, 2)).containsExactly(List.of("0-2"), List.of("1-3"));
    }

    @Test
    void allPairsMeetOnceInTheFewestRounds() {
        for (int count = 2; count <= 33; count++) {
            List<List<Pair>> rounds = Schedule.ALL.rounds(members(count, 1));
            assertThat(rounds).hasSize(count - 1 + count % 2);
            assertThat(rounds.stream().flatMap(List::stream))
                    .hasSize(count * (count - 1) / 2)
                    .doesNotHaveDuplicates()
                    .allMatch(pair -> pair.client() < pair.server());
        }
    }

    @Test
    void noHostIsInTwoPairsAtOnce() {
        for (Schedule schedule : Schedule.values()) {
            for (int count = 2; count <= 12; count++) {
                for (int perHost = 1; perHost <= count; perHost++) {
                    assertThat(schedule.rounds(members(count, perHost)))
                            .allSatisfy(round -> assertThat(round.stream()
                                            .flatMap(pair -> Stream.of(pair.clientHost(), pair.serverHost())
                                                    .distinct()))
                                    .doesNotHaveDuplicates());
                }
            }
        }
    }
}
