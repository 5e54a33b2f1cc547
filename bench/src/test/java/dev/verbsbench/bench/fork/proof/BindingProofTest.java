package dev.verbsbench.bench.fork.proof;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import dev.verbsbench.bench.binding.Twins;
import dev.verbsbench.bindings.generated.Rdma;
import dev.verbsbench.bindings.generated.ibv_send_wr;
import dev.verbsbench.bindings.generated.ibv_sge;
import dev.verbsbench.bindings.generated.ibv_wc;
import dev.verbsbench.fixtures.Adapter;
import dev.verbsbench.fixtures.DeviceChoice;
import dev.verbsbench.fixtures.Owner;
import dev.verbsbench.spi.VerbsBinding;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Each faulty binding differs from the honest one in one verb. */
public class BindingProofTest {
    private static final long NEXT = ibv_send_wr.next$offset();

    private final List<String> steps = new ArrayList<>();

    /** Calls every verb through the bundled C library. */
    public static class Honest implements VerbsBinding {
        int calls;

        private static long call(String verb, long a, long b, long c) {
            return Twins.call(Twins.function("shim_" + verb), a, b, c);
        }

        @Override
        public String name() {
            return "honest";
        }

        @Override
        public int postSend(long qp, long wr, long badWr) {
            return (int) call("post_send", qp, wr, badWr);
        }

        @Override
        public int postRecv(long qp, long wr, long badWr) {
            return (int) call("post_recv", qp, wr, badWr);
        }

        @Override
        public int pollCq(long cq, int entries, long wc) {
            return (int) call("poll_cq", cq, entries, wc);
        }

        @Override
        public int startPoll(long cq, long attributes) {
            return (int) call("start_poll", cq, attributes, 0);
        }

        @Override
        public long readCompletionTs(long cq) {
            return call("read_completion_ts", cq, 0, 0);
        }

        @Override
        public void endPoll(long cq) {
            call("end_poll", cq, 0, 0);
        }

        @Override
        public long regMr(long function, long pd, long address, long length, int access) {
            try {
                return (long) Linker.nativeLinker()
                        .downcallHandle(
                                FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_INT))
                        .invokeExact(MemorySegment.ofAddress(function), pd, address, length, address, access);
            } catch (Throwable e) {
                throw new AssertionError(e);
            }
        }

        @Override
        public int deregMr(long function, long mr) {
            return (int) Twins.call(MemorySegment.ofAddress(function), mr, 0, 0);
        }

        @Override
        public void emptyCall(long unused) {
            call("nothing", unused, 0, 0);
        }
    }

    @Test
    void anHonestBindingPassesForEveryVerb() {
        prove(new Honest());

        assertThat(steps)
                .contains("postSend", "postRecv", "pollCq", "regMr and deregMr", "emptyCall")
                .contains("startPoll and endPoll", "readCompletionTs");
    }

    @Test
    void aVerbThatIsNotOverriddenIsNotCalled() {
        prove(new VerbsBinding() {
            @Override
            public String name() {
                return "polls";
            }

            @Override
            public int pollCq(long cq, int entries, long wc) {
                return new Honest().pollCq(cq, entries, wc);
            }
        });

        assertThat(steps).hasSize(2).endsWith("pollCq");
    }

    @ParameterizedTest
    @MethodSource({"faultyPosts", "faultyPolls", "faultyExtendedPolls", "faultyRegistrations"})
    void aFaultyBindingIsRefusedAtItsVerb(String verb, String cause, VerbsBinding binding) {
        assertThatThrownBy(() -> prove(binding)).hasMessageContaining(cause);
        assertThat(steps.getLast()).contains(verb);
    }

    static Stream<Arguments> faultyPosts() {
        return Stream.of(
                argumentSet("drops one call in fifty", "postSend", "dropped work: 0 of", new Honest() {
                    @Override
                    public int postSend(long qp, long wr, long badWr) {
                        return ++calls == 50 ? 0 : super.postSend(qp, wr, badWr);
                    }
                }),
                argumentSet("drops the rest of a batch", "postSend", "1 of a list of 2 arrived", new Honest() {
                    @Override
                    public int postSend(long qp, long wr, long badWr) {
                        return firstOnly(wr, () -> super.postSend(qp, wr, badWr));
                    }
                }),
                argumentSet("sends twice", "postSend", "more than", new Honest() {
                    @Override
                    public int postSend(long qp, long wr, long badWr) {
                        return super.postSend(qp, wr, badWr) | super.postSend(qp, wr, badWr);
                    }
                }),
                argumentSet("sends one byte", "postSend", "arrived changed", new Honest() {
                    @Override
                    public int postSend(long qp, long wr, long badWr) {
                        long length = Messages.longAt(wr + ibv_send_wr.sg_list$offset()) + ibv_sge.length$offset();
                        int whole = Twins.MEMORY.get(JAVA_INT, length);
                        Twins.MEMORY.set(JAVA_INT, length, 1);
                        int status = super.postSend(qp, wr, badWr);
                        Twins.MEMORY.set(JAVA_INT, length, whole);
                        return status;
                    }
                }),
                argumentSet("changes the requests", "postSend", "changed the requests", new Honest() {
                    @Override
                    public int postSend(long qp, long wr, long badWr) {
                        Twins.MEMORY.set(JAVA_INT, wr + ibv_send_wr.send_flags$offset(), 0);
                        return super.postSend(qp, wr, badWr);
                    }
                }),
                argumentSet("drops later receives", "postRecv", "1 of a list of 2 were posted", new Honest() {
                    @Override
                    public int postRecv(long qp, long wr, long badWr) {
                        return firstOnly(wr, () -> super.postRecv(qp, wr, badWr));
                    }
                }));
    }

    static Stream<Arguments> faultyPolls() {
        return Stream.of(
                argumentSet("always finds one", "pollCq", "never had", new Honest() {
                    @Override
                    public int pollCq(long cq, int entries, long wc) {
                        return 1;
                    }
                }),
                argumentSet("fills a batch up", "pollCq", "never had", new Honest() {
                    @Override
                    public int pollCq(long cq, int entries, long wc) {
                        return super.pollCq(cq, entries, wc) == 0 ? 0 : entries;
                    }
                }),
                argumentSet("loses the rest of a batch", "pollCq", "dropped one", new Honest() {
                    @Override
                    public int pollCq(long cq, int entries, long wc) {
                        int found = super.pollCq(cq, entries, wc);
                        return found == 4 && entries == 4 && ++calls == 3 ? 1 : found;
                    }
                }),
                argumentSet("gives only the status", "pollCq", "unfilled", new Honest() {
                    @Override
                    public int pollCq(long cq, int entries, long wc) {
                        int found = super.pollCq(cq, entries, wc);
                        Twins.MEMORY.set(JAVA_LONG, wc + ibv_wc.wr_id$offset(), 0);
                        return found;
                    }
                }));
    }

    static Stream<Arguments> faultyExtendedPolls() {
        return Stream.of(
                argumentSet("always starts", "startPoll", "never had", new Honest() {
                    @Override
                    public int startPoll(long cq, long attributes) {
                        return 0;
                    }
                }),
                argumentSet("never ends", "endPoll", "EBUSY", new Honest() {
                    @Override
                    public void endPoll(long cq) {}
                }),
                argumentSet("reads the clock", "readCompletionTs", "another time", new Honest() {
                    @Override
                    public long readCompletionTs(long cq) {
                        return System.nanoTime();
                    }
                }));
    }

    static Stream<Arguments> faultyRegistrations() {
        return Stream.of(
                argumentSet("registers a part", "regMr", "does not take a message", new Honest() {
                    @Override
                    public long regMr(long function, long pd, long address, long length, int access) {
                        return super.regMr(function, pd, address, length / 2, access);
                    }
                }),
                argumentSet("drops the access", "regMr", "does not take a message", new Honest() {
                    @Override
                    public long regMr(long function, long pd, long address, long length, int access) {
                        return super.regMr(function, pd, address, length, access & ~Rdma.IBV_ACCESS_LOCAL_WRITE());
                    }
                }),
                argumentSet("keeps its regions", "deregMr", "still registered", new Honest() {
                    @Override
                    public int deregMr(long function, long mr) {
                        return 0;
                    }
                }));
    }

    /** Cuts the list for the call, and mends it afterwards. */
    private static int firstOnly(long wr, IntSupplier post) {
        long next = Messages.longAt(wr + NEXT);
        Twins.MEMORY.set(JAVA_LONG, wr + NEXT, 0);
        int status = post.getAsInt();
        Twins.MEMORY.set(JAVA_LONG, wr + NEXT, next);
        return status;
    }

    /** A faulty binding may leave what cannot be closed. The owner then adds that to its failure. */
    private void prove(VerbsBinding binding) {
        try (Owner owner = new Owner()) {
            BindingProof.run(binding, owner, owner.own(Adapter.open(DeviceChoice.builtin())), steps::add);
        }
    }
}
