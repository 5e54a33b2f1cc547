package dev.verbsbench.bench.tools.raweth;

import dev.verbsbench.bench.ethernet.Headers;
import dev.verbsbench.results.BadInputException;
import dev.verbsbench.results.internal.limit.Limit;
import dev.verbsbench.results.internal.limit.LimitSyntax;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The least that a run must reach and the most that it may send, both written as the limits of {@code check} are. */
final class RateLimits {
    @Option(
            names = {"-w", "--limit_bw", "--min-bandwidth"},
            paramLabel = "9Gbit/s",
            description = "Exit 1 if a direction stays below this.")
    List<String> bandwidths = new ArrayList<>();

    @Option(
            names = {"-y", "--limit_msgrate", "--min-rate"},
            paramLabel = "5Mpps",
            description = "The same for frames a second.")
    List<String> rates = new ArrayList<>();

    @Option(
            names = "--rate_limit",
            paramLabel = "RATE",
            description = "Send no faster than this on average, such as 1Gbit/s or 100kpps.")
    @Nullable
    String pace;

    void validate(boolean sends) {
        RawEthOptions.require(
                pace == null || sends, "--rate_limit paces the frames that an end builds, and this one builds none");
        for (Limit limit : floors()) {
            RawEthOptions.require(
                    limit.rows().isEmpty(), limit.option() + ": raw-eth has no rows; give the value alone");
        }
        double _ = nanosBetweenFrames(Headers.SMALLEST);
    }

    boolean hasFloors() {
        return !floors().isEmpty();
    }

    private List<Limit> floors() {
        return Stream.concat(
                        bandwidths.stream().map(LimitSyntax::minBandwidth),
                        rates.stream().map(LimitSyntax::minRate))
                .toList();
    }

    /** A line for each limit that the rate misses. */
    List<String> misses(String direction, FrameCounter.Rate rate) {
        List<String> lines = new ArrayList<>();
        for (Limit limit : floors()) {
            double value = (limit.quantity() instanceof Limit.Bandwidth ? rate.bits() : rate.frames()) / limit.scale();
            if (value < limit.bound()) {
                lines.add(String.format(
                        Locale.ROOT, "MISSED %s: %s %.4g %s", limit.option(), direction, value, limit.unit()));
            }
        }
        return lines;
    }

    /** 0 for a sender that is not paced. */
    double nanosBetweenFrames(int size) {
        if (pace == null) {
            return 0;
        }
        boolean bits = pace.matches(".*[bB].*");
        try {
            Limit most = bits ? LimitSyntax.minBandwidth(pace) : LimitSyntax.minRate(pace);
            RawEthOptions.require(most.rows().isEmpty(), "it has no rows");
            return 1e9 * (bits ? size * Byte.SIZE : 1) / (most.bound() * most.scale());
        } catch (BadInputException e) {
            throw new BadInputException(
                    "--rate_limit cannot be '" + pace
                            + "'; write a rate above 0 with its unit, such as 1Gbit/s, 100MiB/s, 100kpps or 10/s",
                    e);
        }
    }
}
