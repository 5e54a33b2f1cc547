package dev.verbsbench.bench.launcher.cluster;

import dev.verbsbench.fixtures.Control;
import dev.verbsbench.fixtures.Deadline;
import dev.verbsbench.fixtures.FixtureException;
import dev.verbsbench.fixtures.Owner;
import dev.verbsbench.fixtures.PeerAddress;
import dev.verbsbench.fixtures.Token;
import dev.verbsbench.results.internal.model.Pair;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** The ranks of a job, each connected to rank 0. Closing it tells them to exit. */
final class RankGroup implements AutoCloseable {
    private record RankConnection(RemoteRank remote, InetAddress localAddress, InetAddress remoteAddress) {}

    private final List<RankInfo> members;
    private final RankControl self;
    private final Map<Integer, RankConnection> connections = new ConcurrentHashMap<>();
    private final CountDownLatch unconnected;

    private RankGroup(List<RankInfo> members, RankControl self) {
        this.members = members;
        this.self = self;
        this.unconnected = new CountDownLatch(members.size() - 1);
    }

    /** Publishes where rank 0 listens, and listens only until every rank has connected. */
    static RankGroup connectAll(
            RankRendezvous rendezvous, List<RankInfo> members, RankControl self, Token token, Duration timeout) {
        RankGroup group = new RankGroup(members, self);
        return Owner.building(owner -> {
            owner.own(group);
            try (ServerSocket listener = new ServerSocket()) {
                InetSocketAddress address = addressOfLeader(members);
                listener.bind(address, members.size());
                String host = address.getAddress().isAnyLocalAddress()
                        ? members.getFirst().host()
                        : address.getAddress().getHostAddress();
                PeerAddress published = new PeerAddress(host, listener.getLocalPort());
                Thread.ofPlatform().daemon().name("verbsbench-ranks").start(() -> group.accept(listener, token));
                rendezvous.publishAddress(published, token);
                if (!group.unconnected.await(timeout.toNanos(), TimeUnit.NANOSECONDS)) {
                    throw new FixtureException(group.firstUnconnected().name() + " did not reach rank 0 at " + published
                            + " within " + timeout.toSeconds() + " s (three times " + Deadline.VARIABLE
                            + "); the hosts need TCP between them, so check the firewall");
                }
                return group;
            } catch (IOException e) {
                throw new FixtureException("rank 0 cannot listen for the other ranks: " + e.getMessage(), e);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new FixtureException("interrupted while waiting for the other ranks", e);
            }
        });
    }

    /** The other ranks' side of {@link #connectAll}. */
    static Control join(RankInfo self, RankRendezvous.LeaderAddress leader) {
        try {
            return Control.connect(leader.address(), new Token(leader.token()), Integer.toString(self.rank()));
        } catch (FixtureException e) {
            throw new FixtureException(
                    e.getCause() instanceof IOException cause
                            ? self.name() + " cannot reach rank 0 at " + leader.address() + " (" + cause.getMessage()
                                    + "); every host must resolve that name and reach it over TCP"
                            : self.name() + " cannot join rank 0: " + e.getMessage(),
                    e);
        }
    }

    /** Loopback within one host; else the address of the host's name; all addresses only if that name gives none. */
    private static InetSocketAddress addressOfLeader(List<RankInfo> members) {
        if (members.stream().map(RankInfo::network).distinct().count() == 1) {
            return new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        }
        try {
            for (InetAddress address :
                    InetAddress.getAllByName(members.getFirst().host())) {
                if (!address.isLoopbackAddress()
                        && !address.isLinkLocalAddress()
                        && NetworkInterface.getByInetAddress(address) != null) {
                    return new InetSocketAddress(address, 0);
                }
            }
            return new InetSocketAddress(0);
        } catch (IOException e) {
            return new InetSocketAddress(0);
        }
    }

    private void accept(ServerSocket listener, Token token) {
        try {
            while (true) {
                Socket socket = listener.accept();
                Thread.ofVirtual().start(() -> admit(socket, token));
            }
        } catch (IOException closed) {
            // All have connected, or the caller names one that has not.

        }
    }

    private void admit(Socket socket, Token token) {
        try {
            Control _ = Owner.building(owner -> {
                Control.Accepted accepted = Control.accept(
                        socket, token, "the rank at " + socket.getInetAddress().getHostAddress());
                Control control = owner.own(accepted.control());
                RankInfo member = members.stream()
                        .skip(1)
                        .filter(known -> accepted.name().equals(Integer.toString(known.rank())))
                        .findFirst()
                        .orElseThrow(() -> new FixtureException("no such rank"));
                RankConnection connection = new RankConnection(
                        new RemoteRank(control, member), socket.getLocalAddress(), socket.getInetAddress());
                if (connections.putIfAbsent(member.rank(), connection) != null) {
                    throw new FixtureException("that rank is connected already");
                }
                return control;
            });
            unconnected.countDown();
        } catch (FixtureException refused) {
            // Its connection is closed, and it counts as no rank.

        }
    }

    private RankInfo firstUnconnected() {
        return members.stream()
                .skip(1)
                .filter(member -> !connections.containsKey(member.rank()))
                .findFirst()
                .orElse(members.getLast());
    }

    List<RankInfo> members() {
        return members;
    }

    RankControl control(int rank) {
        return rank == 0 ? self : connection(rank).remote();
    }

    /** Starts a pair's server on the one address at which its client will look for it. */
    PeerAddress serve(Pair pair) {
        String network = members.get(pair.server()).network();
        InetAddress address;
        if (network.equals(members.get(pair.client()).network())) {
            address = InetAddress.getLoopbackAddress();
        } else if (network.equals(members.getFirst().network())) {
            address = connection(pair.client()).localAddress();
        } else {
            address = connection(pair.server()).remoteAddress();
        }
        return new PeerAddress(address.getHostAddress(), control(pair.server()).serve(address.getHostAddress()));
    }

    private RankConnection connection(int rank) {
        return Objects.requireNonNull(connections.get(rank));
    }

    @Override
    public void close() {
        connections.values().forEach(connection -> connection.remote().close());
    }
}
