package dev.verbsbench.bench.fork.counters;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tells during which rows the port lost, repeated or refused packets, or met congestion. */
public final class PortErrors {
    private final List<String> warnings = new ArrayList<>();
    private final Set<PortCounters> seen = new HashSet<>();
    private PortCounters port;
    private CounterValues last;

    public PortErrors(PortCounters port) {
        this.port = port;
        last = port.read();
        warnIfFull();
    }

    /** Watches that port from now on. */
    public void switchTo(PortCounters next) {
        if (!next.equals(port)) {
            port = next;
            last = port.read();
            warnIfFull();
        }
    }

    private void warnIfFull() {
        List<String> full = errorCounters(last).filter(last::isFull).toList();
        if (seen.add(port) && !full.isEmpty()) {
            warnings.add("error counters of " + port.name() + " are full and can show nothing new: "
                    + String.join(", ", full) + "; `perfquery -R` resets them");
        }
    }

    /** Warns of error and congestion counters that have changed since the last call, during {@code subject}. */
    public void after(String subject) {
        CounterValues from = last;
        CounterValues to = port.read();
        last = to;
        String errors = moved(errorCounters(to), from, to);
        if (!errors.isEmpty()) {
            warnings.add(subject + ": error counters of " + port.name() + " moved (" + errors
                    + "), so the score may include retries");
        }
        String congestion = moved(CounterGroup.CONGESTION.among(to.values().keySet()).stream(), from, to);
        if (!congestion.isEmpty()) {
            warnings.add(subject + ": congestion counters of " + port.name() + " moved (" + congestion
                    + "), so congestion control may have slowed a sender");
        }
    }

    private static String moved(Stream<String> counters, CounterValues from, CounterValues to) {
        return counters.filter(name -> from.values().containsKey(name)
                        && !Objects.equals(from.values().get(name), to.values().get(name)))
                .map(name -> name + " " + change(from, to, name))
                .collect(Collectors.joining(", "));
    }

    public List<String> warnings() {
        return warnings;
    }

    private static String change(CounterValues from, CounterValues to, String name) {
        double change = to.since(from, name);
        if (Double.isNaN(change)) {
            return to.isFull(name) ? "filled up" : "wrapped or was reset";
        }
        return "+" + (long) change;
    }

    private static Stream<String> errorCounters(CounterValues reading) {
        return Stream.of(CounterGroup.values())
                .filter(CounterGroup::isError)
                .flatMap(group -> group.among(reading.values().keySet()).stream());
    }
}
