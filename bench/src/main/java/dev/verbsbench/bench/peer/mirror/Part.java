package dev.verbsbench.bench.peer.mirror;

/** What a sync copies. */
public sealed interface Part {
    /** All of the region, in one read. */
    record Whole() implements Part {}

    /**
     * Some of it, in one read, to the same place in the copy.
     *
     * @param offset its first byte
     * @param length its bytes
     */
    record Range(long offset, long length) implements Part {}

    /** A ring's header, and then in a second read the element that was pushed last. */
    record Newest() implements Part {}

    /** What a sync of a region of that length reads first. */
    default Range firstRead(long regionLength) {
        return switch (this) {
            case Whole _ -> new Range(0, regionLength);
            case Range range -> range;
            case Newest _ -> new Range(0, Ring.HEADER);
        };
    }
}
