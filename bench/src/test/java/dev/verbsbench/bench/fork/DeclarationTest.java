package dev.verbsbench.bench.fork;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.verbsbench.bench.binding.Bindings;
import dev.verbsbench.bench.launcher.plan.PlannedRow;
import dev.verbsbench.bench.launcher.plan.Selection;
import dev.verbsbench.bench.launcher.plan.Suite;
import dev.verbsbench.bench.verbs.NativeCall;
import dev.verbsbench.fixtures.DeviceChoice;
import dev.verbsbench.fixtures.FixtureException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Threads;

class DeclarationTest {
    /** A state that is declared correctly. */
    public static class Plain extends NativeCall.Nothing {
        @Param("1")
        @Values(numbers = Values.Numbers.COUNT)
        public int batch;
    }

    /** Says nothing of what its parameter allows. */
    public static class Undeclared extends Plain {
        @Param("fast")
        public String speed;
    }

    /** Does not allow its own default. */
    public static class WrongDefault extends Plain {
        @Param("fast")
        @Values(oneOf = "slow,steady")
        public String speed;
    }

    /** Does not allow a value of its full suite. */
    public static class WrongSweep extends Plain {
        @Param("64")
        @Values(numbers = Values.Numbers.BYTES, full = "64,4k")
        public long size;
    }

    /** No method is a {@code @Benchmark}, which would put it in JMH's list. */
    public interface Mistakes {
        void bare(Plain state);

        @Requires(peer = false, state = Plain.class)
        void otherState(WrongSweep state);

        @Requires(peer = false, state = Undeclared.class)
        void undeclared(Undeclared state);

        @Requires(peer = false, state = WrongDefault.class)
        void wrongDefault(WrongDefault state);

        @Requires(peer = false, state = WrongSweep.class)
        void wrongSweep(WrongSweep state);

        @Requires(peer = false, state = Requirements.class)
        void noBinding(Requirements state);

        @Requires(peer = false, state = Plain.class)
        @Suites(standardVariations = "bach=4")
        void unknownName(Plain state);

        @Requires(peer = false, state = Plain.class)
        @Suites(fullVariations = "batch=0")
        void wrongVariation(Plain state);

        @Requires(peer = false, state = Plain.class)
        @Suites(fullVariations = "batch=2 batch=4")
        void twice(Plain state);

        @Requires(peer = false, state = Plain.class)
        @Suites(quick = true, onlyWhenNamed = "Mistakes")
        void quickButHidden(Plain state);

        @Requires(peer = false, state = Plain.class)
        @Suites(onlyWhenNamed = "RawEth")
        void neverNamed(Plain state);

        @Requires(peer = false, state = Plain.class)
        @Fork(jvmArgsAppend = "-Xint")
        void ownJvm(Plain state);

        @Requires(peer = false, state = Plain.class)
        @Threads(2)
        void ownThreads(Plain state);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            bare           | no @Requires
            otherState     | the state that @Requires names
            undeclared     | say with @Values what it allows
            wrongDefault   | speed cannot be 'fast'
            wrongSweep     | size cannot be '4k'
            noBinding      | no parameter 'binding'
            unknownName    | bach=4
            wrongVariation | batch cannot be '0'
            twice          | each name once
            quickButHidden | rules out the quick suite
            neverNamed     | a part of its name
            ownJvm         | for a whole run
            ownThreads     | not from @Threads
            """)
    void aMissingOrContradictoryDeclarationIsRefused(String method, String fact) {
        assertThatThrownBy(() ->
                        Declaration.of(Mistakes.class.getName() + "." + method).checked())
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContainingAll("Mistakes." + method, fact);
    }

    /** Plain JMH has only the annotations, and no launcher to skip a row or to size its invocation. */
    @Test
    void everyRowOfTheAnnotationsIsValidAsItStands() throws ClassNotFoundException {
        List<PlannedRow> rows = Selection.of(List.of(".", "RawEth"), Suite.STANDARD, false, Bindings.bundled());
        assertThat(rows).hasSizeGreaterThan(300);
        for (PlannedRow row : rows) {
            Declaration declared = Declaration.of(row.benchmark());
            Requirements needs = declared.requirements(row.params());
            int ops = Class.forName(row.benchmark().substring(0, row.benchmark().lastIndexOf('.')))
                    .getAnnotation(OperationsPerInvocation.class)
                    .value();

            assertThat(needs.conflict()).as(row.toString()).isEmpty();
            assertThat(needs.validOps(ops)).as(row.toString()).isEqualTo(ops);
            assertThat(Objects.requireNonNull(declared.params().get("binding")).standard())
                    .as(row.toString())
                    .isSubsetOf(Bindings.bundled().inSuite(needs.loops(), false));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            MrRegistration.register | pages=new   |    1 | pages cannot be 'new'
            MrRegistration.register | size=0      |    1 | cannot be empty
            RsocketLatency          | binding=jni | 1024 | c and ffm only
            RdmaCmSetup.connect     | binding=c   |    1 | through ffm only
            PostPoll                | batch=10    | 1024 | -opi 1020
            WriteBandwidth.bothWays | qps=3       | 8000 | -opi 7800
            RdmaCmSetup.connect     | binding=ffm |    5 | -opi 1
            """)
    void withoutTheLauncherARowThatCannotBeMeasuredFails(
            String benchmark, String setting, int ops, String fact, @TempDir Path folder) {
        String[] param = setting.split("=", 2);
        PlannedRow usual = TrafficRows.select(benchmark, false).getFirst();
        Map<String, String> params = new TreeMap<>(usual.params());
        params.put(param[0], param[1]);
        Workload state = (Workload) Declaration.of(usual.benchmark()).requirements(params);
        ForkSettings settings =
                new ForkSettings(folder, DeviceChoice.builtin(), null, List.of(), Vectors.DEFAULT, false);
        try {
            assertThatThrownBy(() -> state.open(settings, new ThreadRole(benchmark, params, ops, 0, 1)))
                    .isInstanceOf(FixtureException.class)
                    .hasMessageContaining(fact);
        } finally {
            state.close();
        }
    }
}
