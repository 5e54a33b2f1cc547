package dev.verbsbench.bench.fork.counters;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tells during which rows the port lost, repeated or refused packets. */
public final class ErrorWatch {
    private final List<String> warnings = new ArrayList<>();
    private final Set<PortCounters> seen = new HashSet<>();
    private PortCounters port;
    private Reading last;

    public ErrorWatch(PortCounters port) {
        this.port = port;
        last = port.read();
        warnIfFull();
    }

    /** Watches that port from now on. */
    public void turnTo(PortCounters next) {
        if (!next.equals(port)) {
            port = next;
            last = port.read();
            warnIfFull();
        }
    }

    private void warnIfFull() {
        List<String> full = trouble(last).filter(last::isFull).toList();
        if (seen.add(port) && !full.isEmpty()) {
            warnings.add("error counters of " + port.name() + " are full and can show nothing new: "
                    + String.join(", ", full) + "; `perfquery -R` resets them");
        }
    }

    /** Blames {@code subject} for what has moved since the last call. */
    public void after(String subject) {
        Reading from = last;
        Reading to = port.read();
        last = to;
        String moved = trouble(to)
                .filter(name -> from.values().containsKey(name)
                        && !Objects.equals(from.values().get(name), to.values().get(name)))
                .map(name -> name + " " + change(from, to, name))
                .collect(Collectors.joining(", "));
        if (!moved.isEmpty()) {
            warnings.add(subject + ": error counters of " + port.name() + " moved (" + moved
                    + "), so the score may include retries");
        }
    }

    public List<String> warnings() {
        return warnings;
    }

    private static String change(Reading from, Reading to, String name) {
        double change = to.since(from, name);
        if (Double.isNaN(change)) {
            return to.isFull(name) ? "filled up" : "wrapped or was reset";
        }
        return "+" + (long) change;
    }

    private static Stream<String> trouble(Reading reading) {
        return Stream.of(Group.values())
                .filter(Group::isTrouble)
                .flatMap(group -> group.among(reading.values().keySet()).stream());
    }
}
