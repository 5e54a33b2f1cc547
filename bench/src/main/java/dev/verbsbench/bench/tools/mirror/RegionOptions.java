package dev.verbsbench.bench.tools.mirror;

import dev.verbsbench.bench.peer.Shape;
import dev.verbsbench.bench.peer.mirror.Layout;
import dev.verbsbench.results.BadInputException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that shape a mirrored region, whichever side gives them. */
final class RegionOptions {
    @Option(
            names = "--ring",
            paramLabel = "N",
            description = "Make the region a ring buffer of N elements, each of --size bytes.")
    private @Nullable Long ring;

    @Option(names = "--push-every", paramLabel = "MS", description = "Push an element to the ring this often.")
    private @Nullable Long pushMillis;

    @Option(names = "--realloc-every", paramLabel = "MS", description = "Move the region to new memory this often.")
    private @Nullable Long reallocMillis;

    boolean isGiven() {
        return ring != null || pushMillis != null || reallocMillis != null;
    }

    boolean namesRing() {
        return ring != null;
    }

    /** {@code usualRing} stands in for {@code --ring}. */
    Layout layout(long size, long usualRing) {
        Layout layout = new Layout(
                within("--size", size, Shape.MAX_SIZE),
                ring == null ? usualRing : within("--ring", ring, Layout.MAX_RING),
                pushMillis == null ? 0 : within("--push-every", pushMillis, Layout.MAX_MILLIS),
                reallocMillis == null ? 0 : within("--realloc-every", reallocMillis, Layout.MAX_MILLIS));
        if (layout.pushMillis() > 0 && layout.ring() == 0) {
            throw new BadInputException("--push-every needs a ring; add --ring N");
        }
        layout.unmet(1).ifPresent(reason -> {
            throw new BadInputException("the region is too large: " + reason + "; lower --size or --ring");
        });
        return layout;
    }

    static long within(String option, long value, long max) {
        if (value < 1 || value > max) {
            throw new BadInputException(option + " cannot be " + value + "; give a whole number from 1 to " + max);
        }
        return value;
    }
}
