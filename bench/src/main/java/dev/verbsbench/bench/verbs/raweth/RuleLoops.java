package dev.verbsbench.bench.verbs.raweth;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.verbsbench.bench.binding.Twins;
import dev.verbsbench.bindings.FlowRule;
import dev.verbsbench.bindings.QueuePair;
import dev.verbsbench.bindings.Steering;
import dev.verbsbench.bindings.VerbsException;
import dev.verbsbench.fixtures.internal.Owner;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.openjdk.jmh.annotations.CompilerControl;

/** Creates and destroys rules that were encoded beforehand, through one binding. rules.c is the other half of two of them. */
public interface RuleLoops {
    /** The bindings that have loops. Both verbs enter the kernel, so neither may be a critical call. */
    List<String> BINDINGS = List.of("c", "jni", "ffm");

    void create();

    void destroy();

    static RuleLoops named(String binding, Owner owner, QueuePair pair, int port, List<Steering> rules) {
        if (binding.equals("ffm")) {
            return new Ffm(owner, pair, port, rules);
        }
        Arena arena = owner.own(Arena.ofShared());
        long[] attributes = rules.stream()
                .mapToLong(rule -> rule.encode(port, arena).address())
                .toArray();
        return switch (binding) {
            case "c" -> new C(arena, pair.nativeHandle(), attributes);
            case "jni" -> new Jni(pair.nativeHandle(), attributes);
            default -> throw new IllegalArgumentException(binding + " has no loops for steering rules");
        };
    }

    /** The public API of the bindings module. */
    final class Ffm implements RuleLoops {
        private final FlowRule[] rules;

        private Ffm(Owner owner, QueuePair pair, int port, List<Steering> steerings) {
            rules = steerings.stream()
                    .map(steering -> owner.own(pair.createFlowRule(port, steering)))
                    .toArray(FlowRule[]::new);
            destroy();
        }

        @Override
        @CompilerControl(CompilerControl.Mode.DONT_INLINE)
        public void create() {
            for (FlowRule rule : rules) {
                rule.install();
            }
        }

        @Override
        @CompilerControl(CompilerControl.Mode.DONT_INLINE)
        public void destroy() {
            for (FlowRule rule : rules) {
                rule.remove();
            }
        }
    }

    /** JNI, with objects known by address. */
    final class Jni implements RuleLoops {
        private final long pair;
        private final long[] attributes;
        private final long[] flows;

        private Jni(long pair, long[] attributes) {
            Twins.load();
            this.pair = pair;
            this.attributes = attributes;
            flows = new long[attributes.length];
        }

        /** Returns the flow, or errno negated. */
        private static native long createFlow(long qp, long attributes);

        private static native int destroyFlow(long flow);

        @Override
        @CompilerControl(CompilerControl.Mode.DONT_INLINE)
        public void create() {
            for (int i = 0; i < flows.length; i++) {
                flows[i] = createFlow(pair, attributes[i]);
                check("ibv_create_flow", Math.min(flows[i], 0), "through JNI");
            }
        }

        @Override
        @CompilerControl(CompilerControl.Mode.DONT_INLINE)
        public void destroy() {
            for (long flow : flows) {
                check("ibv_destroy_flow", destroyFlow(flow), "through JNI");
            }
        }
    }

    /** The loops in C, each entered once for a whole invocation. */
    final class C implements RuleLoops {
        private final MemorySegment create = Twins.function("twin_create_flows");
        private final MemorySegment destroy = Twins.function("twin_destroy_flows");
        private final long pair;
        private final long rules;
        private final int count;

        private C(Arena arena, long pair, long[] attributes) {
            this.pair = pair;
            count = attributes.length;
            // Each is a struct rule: the attributes, then room for the flow.
            MemorySegment array = arena.allocate(JAVA_LONG, 2L * count);
            for (int i = 0; i < count; i++) {
                array.setAtIndex(JAVA_LONG, 2L * i, attributes[i]);
            }
            rules = array.address();
        }

        @Override
        public void create() {
            check("ibv_create_flow", Twins.call(create, rules, count, pair), "in the C twin");
        }

        @Override
        public void destroy() {
            check("ibv_destroy_flow", Twins.call(destroy, rules, count, 0), "in the C twin");
        }
    }

    private static void check(String call, long errno, String where) {
        if (errno != 0) {
            throw new VerbsException(call, (int) errno, where);
        }
    }
}
