package dev.verbsbench.bench.verbs;

import dev.verbsbench.bench.verbs.raweth.FrameStream;
import org.openjdk.jmh.annotations.Benchmark;

/**
 * Ethernet frames a second from a raw packet queue pair, like the client of {@code raw_ethernet_bw}. The size counts the
 * CRC, and the clock stops at the last completion.
 *
 * <p>Nothing receives them: a completion means that a frame has left, and on the built-in device that it was dropped. Each
 * frame has an experimental EtherType and is addressed to its own locally administered source, so the first switch
 * discards it. The link to that switch is full meanwhile.
 */
public class RawEthSend extends BandwidthBenchmark {
    @Benchmark
    public void send(FrameStream frames) {
        frames.invoke();
    }
}
