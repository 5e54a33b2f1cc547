package dev.verbsbench.bindings;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.verbsbench.bindings.generated.Rdma;
import dev.verbsbench.bindings.generated.ibv_ah_attr;
import dev.verbsbench.bindings.generated.ibv_global_route;
import dev.verbsbench.bindings.generated.ibv_qp_attr;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** Describes a queue pair's attributes for an error message. A query that fails must not hide the original error. */
final class QueuePairDescription {
    private QueuePairDescription() {}

    static QueuePair.State state(QueuePair pair) {
        try {
            return pair.state();
        } catch (VerbsException e) {
            return QueuePair.State.UNKNOWN;
        }
    }

    static boolean isStopped(QueuePair pair) {
        QueuePair.State state = state(pair);
        return state == QueuePair.State.ERR || state == QueuePair.State.SQE;
    }

    static String of(QueuePair pair, Device device) {
        QueuePair.State state = state(pair);
        Transport transport = pair.transport();
        List<String> parts = new ArrayList<>(List.of(transport + " in " + state));
        try {
            MemorySegment attributes = pair.query(mask(transport));
            int number = Byte.toUnsignedInt(ibv_qp_attr.port_num(attributes));
            if (state == QueuePair.State.RESET || number == 0) {
                return parts.getFirst();
            }
            Port port = device.port(number);
            parts.add("port " + number + " " + port.state() + " with MTU " + port.mtu());
            if (transport != Transport.RAW_PACKET && pair.pkeyIndex() != 0) {
                parts.add("P_Key index " + pair.pkeyIndex());
            }
            if (transport == Transport.UD) {
                parts.add("Q_Key 0x" + Integer.toHexString(ibv_qp_attr.qkey(attributes)));
            } else if (transport != Transport.RAW_PACKET && ibv_qp_attr.dest_qp_num(attributes) != 0) {
                parts.add("path MTU " + pair.pathMtu());
                parts.add(path(device, port, ibv_qp_attr.ah_attr(attributes)));
                Routing routing = Routing.of(ibv_qp_attr.ah_attr(attributes));
                if (routing.serviceLevel() != 0 || routing.trafficClass() != 0) {
                    parts.add("service level " + routing.serviceLevel() + ", traffic class " + routing.trafficClass());
                }
                parts.add("remote QP " + ibv_qp_attr.dest_qp_num(attributes));
                if (transport == Transport.RC && state != QueuePair.State.RTR) {
                    parts.add(retries(attributes));
                }
            }
        } catch (VerbsException e) {
            parts.add("the rest unknown, since " + e.call() + " gave " + Errno.name(e.errno()));
        }
        return String.join(", ", parts);
    }

    /** Some drivers refuse to be asked for what a transport lacks. */
    private static int mask(Transport transport) {
        int connected = Rdma.IBV_QP_AV() | Rdma.IBV_QP_PATH_MTU() | Rdma.IBV_QP_DEST_QPN();
        int reliable =
                Rdma.IBV_QP_TIMEOUT() | Rdma.IBV_QP_RETRY_CNT() | Rdma.IBV_QP_RNR_RETRY() | Rdma.IBV_QP_MIN_RNR_TIMER();
        return Rdma.IBV_QP_PORT()
                | switch (transport) {
                    case RC -> connected | reliable;
                    case UC -> connected;
                    case UD -> Rdma.IBV_QP_QKEY();
                    case RAW_PACKET -> 0;
                };
    }

    private static String path(Device device, Port port, MemorySegment path) {
        String lids = "from LID " + port.lid() + " to LID " + Short.toUnsignedInt(ibv_ah_attr.dlid(path));
        if (ibv_ah_attr.is_global(path) == 0) {
            return lids;
        }
        MemorySegment global = ibv_ah_attr.grh(path);
        int index = Byte.toUnsignedInt(ibv_global_route.sgid_index(global));
        String source = device.gids(port.number()).stream()
                .filter(entry -> entry.index() == index)
                .map(GidEntry::toString)
                .findFirst()
                .orElse("GID " + index + " (now empty)");
        return (port.isEthernet() ? "" : lids + ", ") + "from " + source + " to GID "
                + Gid.of(ibv_global_route.dgid(global).toArray(JAVA_BYTE));
    }

    /** The timeout is 4.096 microseconds times two to the power of its field. */
    private static String retries(MemorySegment attributes) {
        int timeout = ibv_qp_attr.timeout(attributes) & 31;
        long micros = (4096L << timeout) / 1000;
        String wait = micros < 10_000 ? micros + " us" : micros / 1000 + " ms";
        int rnrRetry = ibv_qp_attr.rnr_retry(attributes);
        return "timeout " + timeout + " (" + (timeout == 0 ? "for ever" : wait) + "), retry_cnt "
                + ibv_qp_attr.retry_cnt(attributes) + ", rnr_retry " + rnrRetry + (rnrRetry == 7 ? " (for ever)" : "")
                + ", min_rnr_timer " + ibv_qp_attr.min_rnr_timer(attributes);
    }
}
