package dev.verbsbench.bench.binding;

/** The timed loops of flow steering, over all of the {@link FlowRules}. They must alternate. */
public interface RuleLoops {
    void create();

    void destroy();
}
