package dev.verbsbench.bench.ethernet;

import dev.verbsbench.bindings.QueuePair;
import dev.verbsbench.bindings.Transport;
import dev.verbsbench.bindings.VerbsException;
import dev.verbsbench.bindings.generated.Rdma;
import dev.verbsbench.fixtures.Adapter;
import dev.verbsbench.fixtures.DeviceChoice;
import dev.verbsbench.fixtures.FixtureException;
import dev.verbsbench.fixtures.Owner;
import dev.verbsbench.fixtures.QueuePairs;
import dev.verbsbench.fixtures.Request;
import java.util.Set;

/** Finds an Ethernet port on which this user may create raw packet queue pairs, and creates them. */
public final class RawPackets {
    private static final Set<Integer> UNSUPPORTED = Set.of(Rdma.EOPNOTSUPP(), Rdma.EINVAL(), Rdma.ENOSYS());

    private static final Request SMALLEST = request(1, 1).with(Request.Feature.ONE_COMPLETION_QUEUE);

    private RawPackets() {}

    /** Opens the chosen device on an Ethernet port, or throws the reason why raw packets cannot be had there. */
    public static Adapter open(Owner owner, DeviceChoice choice) {
        Adapter adapter = owner.own(Adapter.openEthernet(choice));
        require(adapter);
        return adapter;
    }

    /** Throws the reason why raw packets cannot be had on this adapter. */
    public static void require(Adapter adapter) {
        // Only trying tells, and a queue pair this small can be refused for nothing but its kind.
        try (Owner attempt = new Owner()) {
            QueuePairs _ = QueuePairs.create(attempt, adapter, SMALLEST);
        } catch (VerbsException e) {
            throw new FixtureException(refusal(adapter.device().name(), e), e);
        }
    }

    /** The same device again: on the same port if that is Ethernet, and else on its first that is. */
    public static Adapter beside(Owner owner, Adapter run) {
        Integer port = run.port().isEthernet() ? run.port().number() : null;
        return open(
                owner,
                new DeviceChoice(run.device().name(), port, null)
                        .withPath(run.choice().path()));
    }

    /** The kernel checks the capability before it asks the driver, so EPERM says nothing of the device. */
    public static String refusal(String device, VerbsException e) {
        if (e.errno() == Rdma.EPERM()) {
            return "raw packet queue pairs need CAP_NET_RAW, which this process lacks; run it as root or give it that"
                    + " capability (" + e.getMessage() + ")";
        }
        return UNSUPPORTED.contains(e.errno())
                ? device + " has no raw packet queue pairs; use a NIC that has them, or the built-in device ("
                        + e.getMessage() + ")"
                : String.valueOf(e.getMessage());
    }

    /** Queue pairs of that size with no buffer. */
    public static Request request(int sendDepth, int receiveDepth) {
        return Request.of(sendDepth, 0)
                .withReceiveDepth(receiveDepth)
                .withTransport(Transport.RAW_PACKET)
                .withRemoteAccess();
    }

    /** The smallest queue pair, in RTS, for flow rules to lead to. */
    public static QueuePair smallest(Owner owner, Adapter adapter) {
        return QueuePairs.create(owner, adapter, SMALLEST).start().first();
    }
}
