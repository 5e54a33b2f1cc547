package dev.verbsbench.bench.binding;

import java.util.EnumSet;
import java.util.List;

/** What a benchmark needs of a binding. A binding need not have every kind. */
public enum LoopKind {
    /** {@link Binding#queueLoops}. */
    QUEUES("posts and polls"),
    /** {@link Binding#regionLoops}. */
    REGIONS("registrations"),
    /** {@link Binding#emptyCalls}. */
    EMPTY_CALLS("empty calls"),
    /** {@link Binding#trafficLoops}. */
    TRAFFIC("latency and bandwidth"),
    /** {@link Binding#trafficLoops}, for traffic that is posted with the {@code ibv_wr_*} functions. */
    REQUEST_BUILDER("requests built with ibv_wr_*"),
    /** {@link Binding#ruleLoops}. */
    RULES("steering rules"),
    /** No loop: the benchmark calls the bindings module itself, so only the binding that stands for that module has it. */
    MODULE_API("the phases of an rdma_cm connection"),
    /** As {@link #MODULE_API}, but the benchmark also has a C twin. */
    MODULE_API_AND_TWIN("rsockets, the mirror and copies");

    /** A plural, for messages. */
    final String description;

    LoopKind(String description) {
        this.description = description;
    }

    /** Whether the binding of that name can have these loops. Those that {@link Binding} has no method for, none can add. */
    public boolean isOpenTo(String binding) {
        return switch (this) {
            case MODULE_API -> binding.equals("ffm");
            case MODULE_API_AND_TWIN -> binding.equals("ffm") || binding.equals("c");
            default -> true;
        };
    }

    /** All that a user's binding is called for in these loops. */
    public List<Verb> verbs() {
        return switch (this) {
            case QUEUES -> List.copyOf(EnumSet.range(Verb.POST_SEND, Verb.END_POLL));
            case REGIONS -> List.of(Verb.REG_MR, Verb.DEREG_MR);
            case EMPTY_CALLS -> List.of(Verb.EMPTY_CALL);
            default -> List.of();
        };
    }

    boolean blocksInKernel() {
        return this == REGIONS || this == RULES;
    }
}
