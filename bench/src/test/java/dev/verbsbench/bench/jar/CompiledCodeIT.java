package dev.verbsbench.bench.jar;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;

/** With -Xbatch, what is compiled depends on counts of calls and not on the machine's speed. */
class CompiledCodeIT extends WithJar {
    /** However slow the machine, an iteration and its paired phase make 3,072 operations, and C2 needs about 60,000. */
    private static final String POST_POLL =
            "PostPoll -p batch=1 -f 1 -wi 50 -w 1ms -i 10 -r 1ms --device builtin --out run";

    @Test
    void theTunedBindingsAllocateNothing() throws IOException {
        jar.startQuickly = false;
        jar.start(POST_POLL + " -p binding=jni,ffm,ffm-critical -jvmArgsAppend -Xbatch")
                .exits(0);
        assertThat(jar.csv("run/overhead.csv"))
                .hasSize(3)
                .allSatisfy(line -> assertThat(Double.parseDouble(line.get("bytes_per_op")))
                        .as(line.get("binding"))
                        .isZero());
    }

    /** The first compiler has no escape analysis, so here the same count must see jextract's segments. */
    @Test
    void theCountSeesAllocation() throws IOException {
        jar.start("PostPoll -p batch=1 -p binding=jextract -f 1 --out run -jvmArgsAppend -XX:TieredStopAtLevel=1"
                        + Jar.BRIEFLY)
                .exits(0);
        assertThat(Double.parseDouble(jar.csv("run/overhead.csv").getFirst().get("bytes_per_op")))
                .isPositive();
    }

    @Test
    void pairingLeavesTheBindingsCompiledLoopAlone() throws IOException {
        jar.startQuickly = false;
        jar.start(POST_POLL + " -p binding=ffm -jvmArgsAppend", "-Xbatch -XX:+PrintCompilation")
                .exits(0);
        String log = jar.text("run/jmh.log");
        String optimised = "\\s4\\s+\\S+JavaQueueLoops::postPoll ";
        assertThat(log.substring(0, log.indexOf("Warmup Iteration  50"))).containsPattern(optimised + "\\(");
        assertThat(log)
                .containsPattern("postPoll .*made not entrant")
                .doesNotContainPattern(optimised + ".*made not entrant");
        assertThat(jar.json("run/results.json").at("/0/secondaryMetrics/paired.ratio/rawData/0"))
                .hasSize(10);
    }
}
