package dev.verbsbench.bench.binding;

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
    MODULE_API("rdma_cm, rsockets and the mirror");

    /** A plural, for messages. */
    final String description;

    LoopKind(String description) {
        this.description = description;
    }

    boolean blocksInKernel() {
        return this == REGIONS || this == RULES;
    }
}
