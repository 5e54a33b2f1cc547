package dev.verbsbench.results;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;

/** Made-up latency and bandwidth results, in JMH's format and in the C tools'. */
public final class TrafficRuns {
    public static final String RULE = "-".repeat(87) + "\n";
    public static final String LATENCY_HEADER = " #bytes #iterations    t_min[usec]    t_max[usec]  t_typical[usec]"
            + "    t_avg[usec]    t_stdev[usec]   99% percentile[usec]   99.9% percentile[usec] \n";
    public static final String LATENCY_ROW =
            " 2       5000          1.10           9.50         1.25  \t       1.30     \t0.00   \t\t2.00    \t\t7.50   \n";
    public static final String BANDWIDTH_HEADER =
            " #bytes     #iterations    BW peak[MB/sec]    BW average[MB/sec]   MsgRate[Mpps]\n";
    public static final String BANDWIDTH_ROWS =
            " 1024       5000             2100.00            2000.00\t\t   2.048000\n"
                    + " 65536      5000             10100.00            10000.00\t\t   0.160000\n";
    public static final String SEND_LAT = title("Send Latency Test") + LATENCY_HEADER + LATENCY_ROW + RULE;
    public static final String WRITE_BW = title("RDMA_Write BW Test") + BANDWIDTH_HEADER + BANDWIDTH_ROWS + RULE;
    public static final String PINGPONG = """
              local address:  LID 0x0001, QPN 0x000011, PSN 0x000001, GID ::
              remote address: LID 0x0001, QPN 0x000012, PSN 0x000002, GID ::
            8192000 bytes in 0.00 seconds = 81715.71 Mbit/sec
            1000 iters in 0.00 seconds = 0.80 usec/iter
            """;

    private static final String PACKAGE = "dev.verbsbench.bench.verbs.";

    private TrafficRuns() {}

    /** What perftest prints above a table. */
    public static String title(String test) {
        return RULE + "                    " + test + "\n"
                + " Dual-port       : OFF\t\tDevice         : mlx5_0\n"
                + " Number of qps   : 1\t\tTransport type : IB\n"
                + " Connection type : RC\t\tUsing SRQ      : OFF\n"
                + " TX depth        : 128\n"
                + " Mtu             : 4096[B]\n"
                + RULE + " local address: LID 0x01 QPN 0x0011 PSN 0x1\n" + RULE;
    }

    /** In each fork, 99.5% of the samples take 1 us and the others take the fork's tail, in ns. */
    public static ObjectNode latency(String name, int samples, double... tails) {
        ObjectNode row = named(TestRuns.row("", "sample", "ns/op", tails), name, 2);
        ObjectNode metric = row.withObjectProperty("primaryMetric");
        metric.remove("rawData");
        ArrayNode forks = metric.putArray("rawDataHistogram");
        for (double tail : tails) {
            ArrayNode buckets = forks.addArray().addArray();
            buckets.addArray().add(1000).add(samples - samples / 200);
            buckets.addArray().add(tail).add(samples / 200);
        }
        return row;
    }

    /** Takes each fork's Gbit/s. */
    public static ObjectNode bandwidth(String name, int size, double... gigabits) {
        double[] rates = TestRuns.times(1e9 / 8 / size, gigabits);
        ObjectNode row = named(TestRuns.row("", "thrpt", "ops/s", rates), name, size);
        TestRuns.secondary(row, "bandwidth", "Gbit/s", gigabits);
        TestRuns.secondary(row, "bandwidth.mib", "MiB/s", TestRuns.times(1e9 / 8 / (1 << 20), gigabits));
        TestRuns.secondary(row, "cpu", "%", gigabits);
        return TestRuns.secondary(row, "rate", "messages/s", rates);
    }

    private static ObjectNode named(ObjectNode row, String name, int size) {
        row.put("benchmark", PACKAGE + name)
                .withObjectProperty("params")
                .put("size", Integer.toString(size))
                .put("binding", "ffm")
                .put("transport", "RC");
        return row;
    }
}
