package dev.verbsbench.bench.binding;

/** The timed loops of memory registration, over all of the {@link Regions}. They must alternate. */
public interface RegionLoops {
    void register();

    void deregister();
}
