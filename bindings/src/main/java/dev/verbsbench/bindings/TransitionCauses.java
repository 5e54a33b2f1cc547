package dev.verbsbench.bindings;

import dev.verbsbench.bindings.QueuePair.State;
import java.util.List;

/** The likely causes of a failed {@code ibv_modify_qp}. */
final class TransitionCauses {
    private TransitionCauses() {}

    static String causes(State from, State to, int errno) {
        List<State> sources = switch (to) {
            case INIT -> List.of(State.RESET, State.INIT);
            case RTR -> List.of(State.INIT);
            case RTS -> List.of(State.RTR, State.SQD, State.SQE);
            default -> List.of(State.values());
        };
        if (from != State.UNKNOWN && !sources.contains(from)) {
            return "this step starts from " + sources.getFirst() + ", not " + from
                    + (from == State.ERR
                            ? "; after an error, create a new queue pair"
                            : "; go INIT, RTR, RTS, once each");
        }
        return switch (Errno.name(errno)) {
            case "EINVAL" -> invalid(to);
            case "ETIMEDOUT", "EHOSTUNREACH" ->
                to == State.RTR
                        ? "nothing answered ARP or neighbour discovery for the peer's GID; ping that address from the source"
                                + " GID's interface, and choose GIDs on one network"
                        : "the device did not answer; see dmesg";
            case "ENETUNREACH", "EADDRNOTAVAIL", "ENXIO" ->
                "no route leads from the source GID's interface to the peer's GID; check `ip route get`, and that neither GID is link-local";
            case "ENODATA", "ENOENT" ->
                "the source GID slot is empty; its interface may have gone down or lost its address";
            case "ENODEV", "ENETDOWN" ->
                "the device or the source GID's interface is down, gone, or in another network namespace";
            case "EPERM", "EACCES" ->
                "a security policy refuses this partition key, or the Q_Key is a privileged one that needs CAP_NET_RAW";
            case "ENOMEM", "EAGAIN", "EBUSY" ->
                "the device is short of resources; close other queue pairs, and see dmesg";
            case "EOPNOTSUPP", "ENOSYS", "EPROTONOSUPPORT" ->
                "the provider lacks this step for this transport; iWARP connects through rdma_cm only";
            default -> "the driver or the firmware refused it; see dmesg";
        };
    }

    private static String invalid(State to) {
        return switch (to) {
            case INIT -> "the port does not exist, or the device does not allow the access asked for";
            case RTR ->
                "the route lacks a GID, which RoCE needs; or the source GID index is empty or of another family than the"
                        + " peer's GID, the port is wrong, or the MTU or the incoming reads are over the device's limit";
            case RTS -> "the outgoing reads are over the device's limit, or the PSN does not fit 24 bits";
            default -> "the device does not take this state; see dmesg";
        };
    }
}
