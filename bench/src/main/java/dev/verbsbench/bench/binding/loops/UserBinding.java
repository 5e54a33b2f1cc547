package dev.verbsbench.bench.binding.loops;

import static dev.verbsbench.bench.binding.LoopFailures.polled;
import static dev.verbsbench.bench.binding.LoopFailures.requireZero;
import static dev.verbsbench.bench.binding.LoopFailures.started;

import dev.verbsbench.bench.binding.Binding;
import dev.verbsbench.bench.binding.BindingJar;
import dev.verbsbench.bench.binding.BindingLoader;
import dev.verbsbench.bench.binding.LoopKind;
import dev.verbsbench.bench.binding.QueueLoops;
import dev.verbsbench.bench.binding.Queues;
import dev.verbsbench.bench.binding.RegionLoops;
import dev.verbsbench.bench.binding.Regions;
import dev.verbsbench.bench.binding.Verb;
import dev.verbsbench.spi.VerbsBinding;
import java.util.Set;
import java.util.function.IntConsumer;
import org.openjdk.jmh.annotations.CompilerControl;

/** A user's jar in the loops of {@link JniBinding}. Only the methods that return loops run the user's code. */
public final class UserBinding implements Binding {
    private final BindingJar jar;

    /** Each jar has its own copy of this class. The JIT inlines calls on a constant without checking its type. */
    private static final class Constant {
        static final VerbsBinding USER = load();
    }

    public UserBinding(BindingJar jar) {
        this.jar = jar;
    }

    /** Called before {@link Constant} is used, since a class initializer would hide the cause of a failure. */
    private static VerbsBinding load() {
        return ((BindingLoader) UserBinding.class.getClassLoader()).usersBinding();
    }

    @Override
    public String name() {
        return jar.label();
    }

    @Override
    public Set<LoopKind> loopKinds() {
        return Set.of(LoopKind.QUEUES, LoopKind.REGIONS, LoopKind.EMPTY_CALLS);
    }

    @Override
    public boolean implementsVerb(Verb verb) {
        return jar.verbs().contains(verb);
    }

    @Override
    public int oldestJdk() {
        return jar.oldestJdk();
    }

    @Override
    public QueueLoops queueLoops(Queues queues) {
        load();
        return new AddressQueueLoops(queues) {
            @Override
            protected void postSends() {
                requireZero("ibv_post_send", Constant.USER.postSend(queuePair, sends, badRequest));
            }

            @Override
            protected void postReceives() {
                requireZero("ibv_post_recv", Constant.USER.postRecv(queuePair, receives, badRequest));
            }

            @Override
            protected int poll() {
                return polled(Constant.USER.pollCq(sendQueue, capacity, completions));
            }

            @Override
            protected boolean startPoll() {
                return started(Constant.USER.startPoll(receiveQueue, pollAttributes));
            }

            @Override
            protected long timestamp() {
                return Constant.USER.readCompletionTs(receiveQueue);
            }

            @Override
            protected void endPoll() {
                Constant.USER.endPoll(receiveQueue);
            }
        };
    }

    @Override
    public RegionLoops regionLoops(Regions parts) {
        load();
        long register = parts.function("ibv_reg_mr_iova2");
        long deregister = parts.function("ibv_dereg_mr");
        long domain = parts.domain().nativeHandle();
        long[] held = new long[parts.count()];
        return new JavaRegionLoops(parts) {
            @Override
            protected void registerOne(int index) {
                held[index] = Constant.USER.regMr(
                        register, domain, regions.start(index), regions.size(), regions.accessFlags());
                if (held[index] <= 0) {
                    throw regions.failure("ibv_reg_mr", (int) held[index]);
                }
            }

            @Override
            protected void deregisterOne(int index) {
                deregistered(Constant.USER.deregMr(deregister, held[index]));
            }
        };
    }

    @Override
    public IntConsumer emptyCalls() {
        load();
        return UserBinding::callNothing;
    }

    @CompilerControl(CompilerControl.Mode.DONT_INLINE)
    private static void callNothing(int calls) {
        for (int i = 0; i < calls; i++) {
            Constant.USER.emptyCall(0);
        }
    }
}
