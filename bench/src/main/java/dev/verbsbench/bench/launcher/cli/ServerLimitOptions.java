package dev.verbsbench.bench.launcher.cli;

import dev.verbsbench.fixtures.ServerLimits;
import dev.verbsbench.results.BadInputException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What a server lets one run take. */
final class ServerLimitOptions {
    private static final Pattern SIZE = Pattern.compile("([1-9]\\d{0,14})(?:([KMGT])(?:IB)?)?");
    private static final long LARGEST = 1L << 50;

    @Option(
            names = "--max-memory",
            paramLabel = "SIZE",
            description =
                    "The most memory for a run's buffers and queues, such as 512M or 4G (default: half the host's).")
    private @Nullable String memory;

    @Option(
            names = "--max-qps",
            paramLabel = "N",
            description = "The most queue pairs for a run (default: ${DEFAULT-VALUE}).")
    private int queuePairs = ServerLimits.DEFAULT_QUEUE_PAIRS;

    @Option(
            names = "--max-threads",
            paramLabel = "N",
            description = "The most benchmark threads that it serves at once (default: ${DEFAULT-VALUE}).")
    private int threads = ServerLimits.MAX_THREADS;

    ServerLimits limits() {
        if (queuePairs < 2) {
            throw new BadInputException("--max-qps " + queuePairs + " lets nothing run; give 2 or more");
        }
        if (threads < 1 || threads > ServerLimits.MAX_THREADS) {
            throw new BadInputException(
                    "--max-threads cannot be " + threads + "; give a number from 1 to " + ServerLimits.MAX_THREADS);
        }
        return new ServerLimits(memory == null ? ServerLimits.defaults().memory() : bytes(memory), queuePairs, threads);
    }

    private static long bytes(String text) {
        Matcher size = SIZE.matcher(text.toUpperCase(Locale.ROOT));
        if (size.matches()) {
            int shift = size.group(2) == null ? 0 : 10 * (1 + "KMGT".indexOf(size.group(2)));
            long count = Long.parseLong(size.group(1));
            if (count <= LARGEST >> shift && count << shift >= 1 << 20) {
                return count << shift;
            }
        }
        throw new BadInputException("--max-memory cannot be '" + text
                + "'; give from 1M to 1024T, as a whole number of bytes or with K, M, G or T");
    }
}
