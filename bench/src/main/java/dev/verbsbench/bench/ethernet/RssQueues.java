package dev.verbsbench.bench.ethernet;

import dev.verbsbench.bindings.CompletionQueue;
import dev.verbsbench.bindings.Device;
import dev.verbsbench.bindings.HashField;
import dev.verbsbench.bindings.HashQueuePair;
import dev.verbsbench.bindings.IndirectionTable;
import dev.verbsbench.bindings.ProtectionDomain;
import dev.verbsbench.bindings.RssCapabilities;
import dev.verbsbench.bindings.ToeplitzHash;
import dev.verbsbench.bindings.WorkQueue;
import dev.verbsbench.fixtures.FixtureException;
import dev.verbsbench.fixtures.Owner;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Work queues behind an indirection table and a Toeplitz hash.
 *
 * @param completions where the receives of all the queues complete
 * @param queues the work queues
 * @param pair what steering rules lead to
 */
public record RssQueues(CompletionQueue completions, List<WorkQueue> queues, HashQueuePair pair) {
    /** Gives 256 queues at least eight entries each. */
    private static final int LARGE_TABLE = 2048;

    /** Throws the reason why a device cannot hash these fields onto so many queues. */
    public static void require(String device, Optional<RssCapabilities> rss, int count, Set<HashField> fields) {
        RssCapabilities limits = rss.orElseThrow(() -> new FixtureException(device
                + " has no receive-side scaling for raw packets; leave --rss out, or use a NIC that has it or the"
                + " built-in device"));
        int most = Math.min(limits.maxWorkQueues(), Integer.highestOneBit(limits.maxTableSize()));
        if (count > most) {
            throw new FixtureException(
                    device + " spreads frames over at most " + most + " work queues, not " + count + "; lower --rss");
        }
        List<HashField> missing = fields.stream()
                .filter(field -> !limits.fields().contains(field))
                .sorted()
                .toList();
        if (!missing.isEmpty()) {
            throw new FixtureException(
                    device + " cannot hash " + missing + "; choose other headers, or leave --rss out");
        }
    }

    /** Creates {@code count} queues of {@code depth} receives. Entry n of their table is queue n mod {@code count}. */
    public static RssQueues create(Owner owner, ProtectionDomain domain, int count, int depth, ToeplitzHash hash) {
        Device device = domain.device();
        Optional<RssCapabilities> rss = device.attributes().rss();
        require(device.name(), rss, count, hash.fields());
        int most = device.attributes().maxCompletions();
        if ((long) count * depth > most) {
            throw new FixtureException("a completion queue of " + device.name() + " holds at most " + most
                    + " receives; lower --rss or -r");
        }
        CompletionQueue completions = owner.own(device.createCompletionQueue(count * depth));
        List<WorkQueue> queues = IntStream.range(0, count)
                .mapToObj(_ -> owner.own(domain.createWorkQueue(completions, depth)))
                .toList();
        IndirectionTable table = owner.own(device.createIndirectionTable(
                IntStream.range(0, tableSize(count, rss.orElseThrow().maxTableSize()))
                        .mapToObj(entry -> queues.get(entry % count))
                        .toList()));
        return new RssQueues(completions, queues, owner.own(domain.createHashQueuePair(table, hash)));
    }

    /** A table's size is a power of two. Any other number of queues fills it unevenly, which a large table makes up for. */
    static int tableSize(int queues, int deviceLimit) {
        return Integer.bitCount(queues) == 1
                ? queues
                : Math.min(
                        Integer.highestOneBit(deviceLimit), Math.max(LARGE_TABLE, 2 * Integer.highestOneBit(queues)));
    }
}
