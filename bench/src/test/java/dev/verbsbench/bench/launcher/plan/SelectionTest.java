package dev.verbsbench.bench.launcher.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.verbsbench.bench.binding.Bindings;
import dev.verbsbench.bench.verbs.PostPoll;
import dev.verbsbench.results.BadInputException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.runner.options.TimeValue;

class SelectionTest {
    private static String className(PlannedRow row) {
        return row.shortName().split("\\.", -1)[0];
    }

    private static List<PlannedRow> select(String arguments, Suite suite) {
        return Selection.of(
                arguments.isEmpty() ? List.of() : List.of(arguments.split(" ")), suite, true, Bindings.bundled());
    }

    @ParameterizedTest
    @ValueSource(strings = {"QUICK", "STANDARD", "FULL"})
    void everySuiteCoversEveryBenchmarkThroughTheMainBindings(Suite suite) {
        assertThat(select("", suite).stream()
                        .map(row -> className(row) + " " + row.binding())
                        .distinct())
                .containsAll(Stream.of(
                                "PostSend",
                                "PostRecv",
                                "PollCq",
                                "CqTimestamp",
                                "InlineSend",
                                "MrRegistration",
                                "PostPoll",
                                "NativeCall")
                        .flatMap(name -> Stream.of(name + " c", name + " jni", name + " ffm"))
                        .toList());
    }

    @Test
    void theUsersValuesReplaceTheSuitesAndEachRowComesOnce() {
        assertThat(select("PostPoll -p binding=jna,c,jna -p batch=2,3", Suite.QUICK))
                .map(PlannedRow::toString)
                .containsExactly(
                        "PostPoll.postAndPoll batch=2 binding=jna", "PostPoll.postAndPoll batch=2 binding=c",
                        "PostPoll.postAndPoll batch=3 binding=jna", "PostPoll.postAndPoll batch=3 binding=c");
    }

    @Test
    void theQuickSuiteHasOnlySingleVerbs() {
        assertThat(select("", Suite.QUICK))
                .hasSize(39)
                .noneMatch(row -> row.toString().matches(".*(Latency|Bandwidth|onDemand).*"));
    }

    /** mlx5 builds a send from 16 bytes of control and 4 of length, and rounds up to blocks of 64 bytes. */
    @Test
    void inlineSizesLieJustInsideAndJustOutsideTheFourBlocksOfBlueFlame() {
        for (Suite suite : List.of(Suite.STANDARD, Suite.FULL)) {
            assertThat(select("InlineSend.post -p binding=c -p inline=true", suite))
                    .map(row -> 16 + 4 + Integer.parseInt(row.params().get("size")))
                    .contains(4 * 64)
                    .anyMatch(request -> Math.ceilDiv(request, 64) == 5);
        }
    }

    @Test
    void aNamedSuiteVariesOneSettingAtATimeAndLeavesTheUsersAlone() {
        String arguments = "ReadLatency -p binding=c -p memory=pinned";

        assertThat(select(arguments, Suite.STANDARD))
                .map(row -> row.params().get("size") + " " + row.params().get("wait"))
                .containsExactly("2 poll", "4096 poll", "2 event");
        assertThat(Selection.of(List.of(arguments.split(" ")), Suite.STANDARD, false, Bindings.bundled()))
                .hasSize(2);
    }

    @Test
    void aSuiteHasRowsWithMoreThreadsUnlessTheUserSetsThem() {
        assertThat(select("WriteBandwidth.oneWay -p binding=c", Suite.FULL))
                .map(row -> row.threads(1))
                .containsOnly(1, 2, 4);
        assertThat(select("WriteBandwidth.oneWay -p binding=c -t 3", Suite.FULL))
                .map(row -> row.threads(3))
                .containsOnly(3);
    }

    @Test
    void rawFramesAreSentOnlyWhenAskedForByName() {
        assertThat(select("", Suite.FULL))
                .map(SelectionTest::className)
                .contains("RawEthRule")
                .doesNotContain("RawEthSend");
        assertThat(Selection.everyRowOf(Suite.STANDARD))
                .map(SelectionTest::className)
                .contains("RawEthSend", "PostSend");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            Send                  ; false
            RawEthRule Send       ; false
            RawEthRule .          ; false
            RawEthRule|Send       ; false
            RawEthRule|.*Send     ; false
            RawEthRule|Raw        ; false
            ^(?!.*RawEthRule).*   ; false
            RawEth                ; true
            RawEthSend PostSend   ; true
            .*RawEthSend.*        ; true
            RawEth(Rule|Send)     ; true
            PostPoll|RawEth       ; true
            RawEth|Send           ; true
            """)
    void aPatternNamesRawFramesOnlyIfItMatchesThemByThatName(String patterns, boolean sent) {
        assertThat(select(patterns, Suite.STANDARD).stream()
                        .anyMatch(row -> className(row).equals("RawEthSend")))
                .isEqualTo(sent);
    }

    @Test
    void aBulkWarmUpSendsRawFramesOnlyByNameToo() {
        assertThat(JmhArguments.parse(List.of("RawEthRule", "-wmb", "Send")).getWarmupIncludes())
                .anyMatch(pattern -> pattern.contains("PostSend"))
                .noneMatch(pattern -> "dev.verbsbench.bench.verbs.RawEthSend.send".matches(".*(" + pattern + ").*"));
        assertThat(JmhArguments.parse(List.of("-wmb", "RawEthSend")).getWarmupIncludes())
                .singleElement()
                .matches("dev.verbsbench.bench.verbs.RawEthSend.send"::matches);
    }

    @Test
    void theFullSuiteSweepsFromTwoBytesToEightMebibytes() {
        assertThat(select("ReadBandwidth.bothWays -p binding=c", Suite.FULL))
                .map(row -> row.params().get("size"))
                .startsWith("2", "8")
                .contains("65536")
                .endsWith("8388608");
    }

    @Test
    void theStandardSuiteTakesForksAndIterationsFromTheBenchmarksAnnotations() {
        Warmup warmup = PostPoll.class.getAnnotation(Warmup.class);
        Measurement measurement = PostPoll.class.getAnnotation(Measurement.class);
        Effort annotated = new Effort(
                PostPoll.class.getAnnotation(Fork.class).value(),
                0,
                warmup.iterations(),
                new TimeValue(warmup.time(), warmup.timeUnit()),
                measurement.iterations(),
                new TimeValue(measurement.time(), measurement.timeUnit()));

        assertThat(select("PostPoll", Suite.STANDARD)).map(PlannedRow::effort).containsOnly(annotated);
        assertThat(select("PostPoll -f 7", Suite.STANDARD).getFirst().effort())
                .returns(7, Effort::forks)
                .returns(annotated.iterations(), Effort::iterations);
    }

    @Test
    void exclusionsAndModesAreJmhs() {
        assertThat(select("PollCq -e ready -p binding=c -bm all", Suite.QUICK))
                .allMatch(row -> row.shortName().equals("PollCq.empty"))
                .extracting(PlannedRow::mode)
                .containsExactlyInAnyOrder(Mode.Throughput, Mode.AverageTime, Mode.SampleTime, Mode.SingleShotTime);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            PostSned                     | no benchmark matches [PostSned]; choose from: AtomicBandwidth
            EthSend                      | use the pattern RawEthSend
            -e Post,Cq,Inline,Native,Mr  | nothing of the quick suite
            Post(                        | 'Post(' is no regular expression
            PostPoll -p size=64          | no parameter 'size'; choose from: batch, binding
            PostPoll -pbach=1            | no parameter 'bach'
            PostPoll -p=bach=1           | no parameter 'bach'
            PostPoll -p binding=ffm,JNI  | binding cannot be 'JNI'; choose from: c, jni, jna
            PostPoll -p batch=0          | batch cannot be '0'
            PostSend -p size=4k          | size cannot be '4k'
            PostSend -p signalled=yes    | choose from: true, false
            MrRegistration -p pages=new  | choose from: touched, fresh
            InlineSend -p inline=auto    | choose from: true, false
            SendLatency -p transport=rc  | choose from: RC, UC, UD
            PostPoll -f many             | -h JMH's
            """)
    void aSlipIsRefusedWithTheWayOut(String arguments, String message) {
        assertThatThrownBy(() -> select(arguments, Suite.QUICK))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
    }
}
