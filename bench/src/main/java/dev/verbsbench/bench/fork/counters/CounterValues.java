package dev.verbsbench.bench.fork.counters;

import java.util.Map;

/**
 * A port's counters at one moment.
 *
 * @param values unsigned, by file name
 */
record CounterValues(Map<String, Long> values) {
    /** Whether the counter has stopped at its largest value, as the standard's do. sysfs does not tell a counter's width. */
    boolean isFull(String name) {
        int bits = switch (name) {
            case "local_link_integrity_errors", "excessive_buffer_overrun_errors" -> 4;
            case "link_error_recovery", "link_downed", "port_xmit_constraint_errors", "port_rcv_constraint_errors" -> 8;
            case "symbol_error",
                    "port_rcv_errors",
                    "port_rcv_remote_physical_errors",
                    "port_rcv_switch_relay_errors",
                    "port_xmit_discards",
                    "VL15_dropped" -> 16;
            default -> 32;
        };
        long value = values.getOrDefault(name, 0L);
        return value == (1L << bits) - 1 || value == -1;
    }

    /** NaN if the counter is full, unreadable or went back, since a wrap cannot be told from a reset. */
    double since(CounterValues earlier, String name) {
        Long from = earlier.values.get(name);
        Long to = values.get(name);
        if (from == null || to == null || isFull(name) || Long.compareUnsigned(to, from) < 0 || to - from < 0) {
            return Double.NaN;
        }
        return (double) (to - from) * (countsWords(name) ? Integer.BYTES : 1);
    }

    static boolean countsWords(String name) {
        return name.equals("port_xmit_data") || name.equals("port_rcv_data");
    }
}
