package dev.verbsbench.bench.fork;

import static org.assertj.core.api.Assertions.assertThat;

import dev.verbsbench.bench.binding.Bindings;
import dev.verbsbench.bench.binding.FlowRules;
import dev.verbsbench.bench.binding.RuleLoops;
import dev.verbsbench.bench.ethernet.RawPackets;
import dev.verbsbench.bench.launcher.plan.Fit;
import dev.verbsbench.bench.launcher.plan.PlannedRow;
import dev.verbsbench.bench.tools.raweth.Capture;
import dev.verbsbench.bench.tools.raweth.End;
import dev.verbsbench.bench.verbs.RawEthRule;
import dev.verbsbench.bindings.Access;
import dev.verbsbench.bindings.CompletionQueue;
import dev.verbsbench.bindings.Completions;
import dev.verbsbench.bindings.HostMemory;
import dev.verbsbench.bindings.MemoryRegion;
import dev.verbsbench.bindings.QueuePair;
import dev.verbsbench.bindings.ReceiveList;
import dev.verbsbench.fixtures.Adapter;
import dev.verbsbench.fixtures.DeviceChoice;
import dev.verbsbench.fixtures.Owner;
import dev.verbsbench.fixtures.PollDeadline;
import dev.verbsbench.fixtures.QueuePairs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the raw Ethernet benchmarks really do, as another station on the wire sees it. */
class RawEthRowsTest {
    @TempDir
    Path folder;

    @BeforeEach
    void takeAWire() {
        End.newWire();
    }

    @ParameterizedTest
    @ValueSource(strings = {"c", "jni", "ffm", "ffm-critical"})
    void aStreamIsItsCountOfFramesToTheirOwnSource(String binding) throws IOException {
        Path pcap = folder.resolve("seen.pcap");
        End sniffer = End.start("--server --sniffer -n 202 --pcap " + pcap);
        PlannedRow row = TrafficRows.select("RawEthSend -p size=300 -p binding=" + binding, false)
                .getFirst();
        Workload state = (Workload) Declaration.of(row.benchmark()).requirements(row.params());
        try {
            TrafficRows.open(
                    state,
                    new ForkSettings(folder, DeviceChoice.builtin(), null, List.of(), Vectors.DEFAULT, false),
                    row,
                    200);
            TrafficRows.invoke(state);
            End.send("-n 1 -s 70");
            sniffer.exits(0);
        } finally {
            state.close();
        }

        List<String> frames = Capture.frames(pcap);
        assertThat(frames).filteredOn(frame -> frame.length() == 2 * 296).hasSize(200);
        assertThat(frames)
                .filteredOn(frame -> frame.matches("(0276.{8})\\188b5.*"))
                .hasSize(201);
    }

    @ParameterizedTest
    @ValueSource(strings = {"c", "jni", "ffm"})
    void rulesSteerFromTheirCreationToTheirDestruction(String binding) {
        try (Owner owner = new Owner()) {
            Adapter adapter = RawPackets.open(owner, DeviceChoice.builtin());
            QueuePairs built =
                    QueuePairs.create(owner, adapter, RawPackets.request(1, 2)).start();
            CompletionQueue queue = built.receiveQueue();
            MemoryRegion region =
                    owner.own(adapter.domain().register(owner.own(HostMemory.allocate(4096)), Access.LOCAL_WRITE));
            QueuePair pair = built.first();
            ReceiveList receives = owner.own(region.createReceiveList(2));
            receives.setBuffer(0, 0, 2048);
            receives.setBuffer(1, 2048, 2048);
            pair.post(receives);
            RuleLoops loops = Bindings.bundled()
                    .named(binding)
                    .ruleLoops(new FlowRules(owner, pair, 2, RawEthRule.Rules.steerings("udp4", 0, 3)));

            sendToTheLastRule(101);
            loops.create();
            sendToTheLastRule(102);
            assertThat(nextLength(queue)).isEqualTo(98);
            loops.destroy();
            sendToTheLastRule(103);
            assertThat(queue.poll(new Completions(1))).isZero();
            loops.create();
            sendToTheLastRule(104);
            assertThat(nextLength(queue)).isEqualTo(100);
            loops.destroy();
        }
    }

    private static void sendToTheLastRule(int size) {
        End.start("--client -B 02:00:00:00:00:01 -E 02:77:00:00:00:02 -j 192.0.2.1 -J 192.0.2.1 -k 9 -K 9 -n 1 -s "
                        + size)
                .exits(0);
    }

    private static long nextLength(CompletionQueue queue) {
        Completions one = new Completions(1);
        PollDeadline pollDeadline = new PollDeadline(null);
        while (queue.poll(one) == 0) {
            pollDeadline.idle();
        }
        one.requireSuccess(1);
        return one.byteLength(0);
    }

    @ParameterizedTest
    @CsvSource({
        "RawEthSend, Runs[ops=8100]",
        "RawEthSend -p batch=16, Runs[ops=8192]",
        "RawEthSend -p size=63, from 64 to 1518 bytes",
        "RawEthSend -p size=1519, from 64 to 1518 bytes",
        "RawEthSend -p batch=256, depth must be at least batch",
        "RawEthSend -p size=1518 -p inline=true, ibv_create_qp failed",
        "RawEthRule, Runs[ops=32]",
        "RawEthRule -p binding=ffm-critical, 'run through c, jni and ffm'"
    })
    void aRowIsSizedOrSkippedWithItsReason(String arguments, String outcome) {
        try (Adapter adapter = Adapter.open(DeviceChoice.builtin())) {
            Fit fit = TrafficRows.select(arguments, false)
                    .getFirst()
                    .fit(new Probe(adapter, null, adapter.maxDepth(), 1, null, Optional.empty()), Bindings.bundled());
            assertThat(fit.toString()).contains(outcome);
        }
    }
}
