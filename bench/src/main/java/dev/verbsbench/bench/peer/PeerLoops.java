package dev.verbsbench.bench.peer;

/** The peer's work on the data path. */
public interface PeerLoops {
    /** Takes {@code count} messages of the endpoint's size, and posts as many receives again. */
    void collect(Endpoint endpoint, int count);

    /** Sends {@code count} messages and waits for their completions. */
    void burst(Endpoint endpoint, int count);

    /** The binding that runs these loops. */
    String binding();

    /** The loops through the bindings module, which need no native code of ours. */
    final class Ffm implements PeerLoops {
        @Override
        public void collect(Endpoint endpoint, int count) {
            endpoint.awaitReceives(count);
            endpoint.postReceives(count);
        }

        @Override
        public void burst(Endpoint endpoint, int count) {
            endpoint.postSends(count);
            endpoint.awaitSends(count);
        }

        @Override
        public String binding() {
            return "ffm";
        }
    }
}
