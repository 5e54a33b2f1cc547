package dev.verbsbench.bench.binding;

import dev.verbsbench.bindings.QueuePair;
import dev.verbsbench.bindings.Steering;
import dev.verbsbench.fixtures.Owner;
import java.lang.foreign.Arena;
import java.util.List;

/**
 * What the steering loops work on. A binding encodes the rules before its loops run.
 *
 * @param owner closes what a binding makes for them
 * @param pair the raw packet queue pair that they lead to
 * @param port its port
 * @param rules what each matches
 */
public record FlowRules(Owner owner, QueuePair pair, int port, List<Steering> rules) {
    /** The address of a {@code struct ibv_flow_attr} for each rule. */
    public long[] encode() {
        Arena arena = owner.own(Arena.ofShared());
        return rules.stream()
                .mapToLong(rule -> rule.encode(port, arena).address())
                .toArray();
    }
}
