package dev.verbsbench.bench.fork;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.verbsbench.bench.binding.Bindings;
import dev.verbsbench.bench.binding.LoopKind;
import dev.verbsbench.bench.verbs.CopyOrRegister;
import dev.verbsbench.bench.verbs.CqTimestamp;
import dev.verbsbench.bench.verbs.InlineSend;
import dev.verbsbench.bench.verbs.MrRegistration;
import dev.verbsbench.bench.verbs.NativeCall;
import dev.verbsbench.bench.verbs.PollCq;
import dev.verbsbench.bench.verbs.PostPoll;
import dev.verbsbench.bench.verbs.PostRecv;
import dev.verbsbench.bench.verbs.PostSend;
import dev.verbsbench.bench.verbs.state.CheckedWorkload;
import dev.verbsbench.bindings.Device;
import dev.verbsbench.fixtures.DeviceChoice;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The built-in device counts what each timed region asks of it. A counter that a case does not name must not move. */
@Timeout(60)
class SameWorkTest {
    private static final int OPS = 32;
    private static final int BATCH = 4;
    private static final int CALLS = OPS / BATCH;
    private static final long SIZE = 100;

    @TempDir
    static Path folder;

    private static LocalPeer server;

    @BeforeAll
    static void startPeer() {
        server = LocalPeer.builtin();
    }

    @AfterAll
    static void stopPeer() {
        server.close();
    }

    static List<String> bindings() {
        return Bindings.bundled().inSuite(LoopKind.QUEUES, false);
    }

    static Stream<Arguments> bindingsWithFlag() {
        return bindings().stream().flatMap(name -> Stream.of(Arguments.of(name, true), Arguments.of(name, false)));
    }

    static List<String> blockingBindings() {
        return bindings().stream().filter(name -> !name.equals("ffm-critical")).toList();
    }

    static Stream<Arguments> blockingBindingsWithFlag() {
        return bindingsWithFlag().filter(arguments -> !arguments.get()[0].equals("ffm-critical"));
    }

    @ParameterizedTest
    @MethodSource("bindingsWithFlag")
    void postSendOnlyPosts(String binding, boolean signalled) {
        PostSend.Sends state = new PostSend.Sends();
        state.size = SIZE;
        state.batch = BATCH;
        state.signalled = signalled;
        expect(
                state,
                binding,
                () -> new PostSend().post(state),
                Map.of(
                        Counter.POST_SEND,
                        CALLS,
                        Counter.SENDS,
                        OPS,
                        Counter.BYTES,
                        OPS * SIZE,
                        Counter.SIGNALLED,
                        signalled ? OPS : 0));
    }

    @ParameterizedTest
    @MethodSource("bindings")
    void postRecvOnlyPosts(String binding) {
        PostRecv.Receives state = new PostRecv.Receives();
        state.batch = BATCH;
        expect(
                state,
                binding,
                () -> new PostRecv().post(state),
                Map.of(Counter.POST_RECV, CALLS, Counter.RECEIVES, OPS));
    }

    @ParameterizedTest
    @MethodSource("bindings")
    void anEmptyPollIsOneCallAnOperation(String binding) {
        PollCq.Empty state = new PollCq.Empty();
        state.batch = BATCH;
        expect(state, binding, () -> new PollCq().empty(state), Map.of(Counter.POLL_CQ, OPS));
    }

    @ParameterizedTest
    @MethodSource("bindings")
    void everyReadyPollGetsAFullBatch(String binding) {
        PollCq.Ready state = new PollCq.Ready();
        state.batch = BATCH;
        expect(
                state,
                binding,
                () -> new PollCq().ready(state),
                Map.of(Counter.POLL_CQ, CALLS, Counter.COMPLETIONS, OPS));
    }

    @ParameterizedTest
    @MethodSource("bindings")
    void theTimestampBenchmarksDifferOnlyInTheRead(String binding) {
        CqTimestamp.Unread unread = new CqTimestamp.Unread();
        expect(
                unread,
                binding,
                () -> new CqTimestamp().withoutRead(unread),
                Map.of(Counter.START_POLL, OPS, Counter.END_POLL, OPS));
        CqTimestamp.Stamped stamped = new CqTimestamp.Stamped();
        expect(
                stamped,
                binding,
                () -> new CqTimestamp().withRead(stamped),
                Map.of(Counter.START_POLL, OPS, Counter.END_POLL, OPS, Counter.TIMESTAMPS, OPS));
    }

    @ParameterizedTest
    @MethodSource("bindingsWithFlag")
    void inlineSendPollsOnlyWhenItWaitsForCompletion(String binding, boolean inline) {
        Map<Counter, Number> work = new EnumMap<>(Map.of(
                Counter.POST_SEND,
                OPS,
                Counter.SENDS,
                OPS,
                Counter.BYTES,
                OPS * SIZE,
                Counter.SIGNALLED,
                OPS,
                Counter.INLINE,
                inline ? OPS : 0));
        InlineSend.Posted posted = new InlineSend.Posted();
        posted.size = SIZE;
        posted.inline = inline;
        expect(posted, binding, () -> new InlineSend().post(posted), work);

        work.putAll(Map.of(Counter.POLL_CQ, OPS, Counter.COMPLETIONS, OPS));
        InlineSend.Completed completed = new InlineSend.Completed();
        completed.size = SIZE;
        completed.inline = inline;
        expect(completed, binding, () -> new InlineSend().complete(completed), work);
    }

    @ParameterizedTest
    @MethodSource("blockingBindingsWithFlag")
    void registrationAndDeregistrationAreTimedApart(String binding, boolean fresh) {
        MrRegistration.Unregistered unregistered = new MrRegistration.Unregistered();
        MrRegistration.Registered registered = new MrRegistration.Registered();
        for (MrRegistration.Memory memory : List.of(unregistered, registered)) {
            memory.binding = binding;
            memory.size = 5000;
            memory.pages = fresh ? "fresh" : "touched";
        }
        expect(
                unregistered,
                binding,
                () -> new MrRegistration().register(unregistered),
                Map.of(Counter.REG_MR, OPS, Counter.REGISTERED_BYTES, OPS * 5000));
        expect(registered, binding, () -> new MrRegistration().deregister(registered), Map.of(Counter.DEREG_MR, OPS));
    }

    @ParameterizedTest
    @MethodSource("blockingBindings")
    void registeringAMessageIncludesDeregisteringIt(String binding) {
        CopyOrRegister.RegisteredInPlace state = new CopyOrRegister.RegisteredInPlace();
        state.size = 5000;
        expect(
                state,
                binding,
                () -> new CopyOrRegister().register(state),
                Map.of(Counter.REG_MR, OPS, Counter.REGISTERED_BYTES, OPS * 5000, Counter.DEREG_MR, OPS));
    }

    @ParameterizedTest
    @ValueSource(strings = {"c", "ffm"})
    void copyingAMessageCallsNoVerbAndIsChecked(String binding) {
        CopyOrRegister.Copied state = new CopyOrRegister.Copied();
        state.size = 5000;
        expect(state, binding, () -> new CopyOrRegister().copy(state), Map.of());

        CopyOrRegister.Copied idle = new CopyOrRegister.Copied();
        idle.size = 5000;
        assertThatThrownBy(() -> expect(idle, binding, () -> {}, Map.of())).hasMessageContaining("did not reach");
    }

    @ParameterizedTest
    @MethodSource("bindings")
    void postPollIsOnePostAndOnePollABatch(String binding) {
        PostPoll.Loopback state = new PostPoll.Loopback();
        state.batch = BATCH;
        expect(
                state,
                binding,
                () -> new PostPoll().postAndPoll(state),
                Map.of(
                        Counter.POST_SEND,
                        CALLS,
                        Counter.SENDS,
                        OPS,
                        Counter.BYTES,
                        OPS * Workload.MESSAGE_SIZE,
                        Counter.SIGNALLED,
                        OPS,
                        Counter.POLL_CQ,
                        CALLS,
                        Counter.COMPLETIONS,
                        OPS));
    }

    @ParameterizedTest
    @MethodSource("bindings")
    void theYardstickLeavesTheDeviceAlone(String binding) {
        NativeCall.Nothing state = new NativeCall.Nothing();
        expect(state, binding, () -> new NativeCall().empty(state), Map.of());
    }

    /** Invocations follow each other and a paired phase, so each must also leave the queues as it found them. */
    private static void expect(Workload state, String binding, Runnable benchmark, Map<Counter, Number> work) {
        Map<Counter, Long> expected = new EnumMap<>(Counter.class);
        for (Counter counter : Counter.values()) {
            expected.put(counter, work.getOrDefault(counter, 0).longValue());
        }
        if (state instanceof CheckedWorkload every) {
            every.binding = binding;
        }
        try {
            state.open(
                    new ForkSettings(folder, DeviceChoice.builtin(), server.peer(), List.of(), Vectors.DEFAULT, true),
                    new ThreadRole("", Map.of("binding", binding), OPS, 0, 1));
            Device device = state.trial().adapter().device();
            for (int invocation = 0; invocation < 3; invocation++) {
                state.before();
                Map<Counter, Long> done = Counter.during(device, benchmark);
                state.after();
                assertThat(done).as("invocation %d", invocation).isEqualTo(expected);
                if (invocation == 1) {
                    state.pairHere(0, new Metrics());
                }
            }
        } finally {
            state.close();
        }
    }
}
