package dev.verbsbench.bench.fork.counters;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.verbsbench.fixtures.Deadline;
import dev.verbsbench.fixtures.FixtureException;
import dev.verbsbench.fixtures.PeerAddress;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * One ibacm service, and the queries that it answers. Each query has a connection of its own.
 *
 * @param name the service as the user wrote it
 * @param address where it listens
 * @param limit how long a query may take
 */
public record Acm(String name, SocketAddress address, Duration limit) {
    public static final String USUAL_SOCKET = "/run/ibacm-unix.sock";

    /** Stands for the sums over all endpoints. */
    public static final String TOTAL = "total";

    private static final int USUAL_PORT = 6125;
    private static final int PERF_QUERY = 2;
    private static final int ENDPOINT_QUERY = 3;
    private static final int MAX_ENDPOINT = 255;
    private static final int ADDRESS_BYTES = 64;
    private static final int ADDRESS_COUNT_AT = 14;
    private static final int ADDRESSES_AT = 80;
    private static final int INVALID = 2;
    private static final int NO_SUCH_SOURCE = 7;

    /** ib_acme's titles, in the order of the reply. */
    private static final List<String> NAMES = List.of(
            "error_count",
            "resolve_count",
            "no_data",
            "addr_query_count",
            "addr_cache_count",
            "route_query_count",
            "route_cache_count");

    private interface Query<T> {
        T ask(AcmConnection connection) throws IOException;
    }

    public static Acm atSocket(String path) {
        return new Acm(path, UnixDomainSocketAddress.of(path), Deadline.limit());
    }

    /** Takes {@code HOST[:PORT]}. */
    public static Acm overTcp(String hostAndPort) {
        PeerAddress peer = PeerAddress.parse(hostAndPort, USUAL_PORT);
        return new Acm(peer.toString(), new InetSocketAddress(peer.host(), peer.port()), Deadline.limit());
    }

    /** A later ibacm may send more counters than have names. */
    public static String counterName(int index) {
        return index < NAMES.size() ? NAMES.get(index) : "counter_" + (index + 1);
    }

    public static int namedCounters() {
        return NAMES.size();
    }

    /** Refuses what no request can carry. */
    public static void checkEndpoint(String endpoint) {
        int bytes = endpoint.getBytes(UTF_8).length;
        boolean fits = endpoint.matches("-?\\d+")
                ? endpoint.matches("[1-9]\\d{0,2}") && Integer.parseInt(endpoint) <= MAX_ENDPOINT
                : bytes > 0 && bytes < ADDRESS_BYTES;
        if (!fits) {
            throw new FixtureException("'" + endpoint + "' is no endpoint; give a number from 1 to " + MAX_ENDPOINT
                    + ", an IP address, or a name of at most " + (ADDRESS_BYTES - 1) + " bytes");
        }
    }

    /** The unsigned counters of {@link #TOTAL}, or of the endpoint with this number, address or name. */
    public List<Long> counters(String endpoint) {
        checkEndpoint(endpoint);
        int number = endpoint.matches("\\d+") ? Integer.parseInt(endpoint) : 0;
        byte[] source = number > 0 || endpoint.equals(TOTAL) ? new byte[0] : source(endpoint);
        AcmConnection.Reply reply = ask(connection -> connection.ask(PERF_QUERY, 0, number, source));
        if (reply.status() == NO_SUCH_SOURCE) {
            throw failure("it finds no endpoint " + endpoint + "; acm --endpoint all lists them by address");
        }
        requireSuccess(reply);
        if (reply.body().limit() < reply.count() * Long.BYTES || reply.count() == 0) {
            throw failure("its reply announces " + reply.count() + " counters and has "
                    + reply.body().limit() + " bytes for them");
        }
        return IntStream.range(0, reply.count())
                .mapToObj(index -> reply.body().getLong(index * Long.BYTES))
                .toList();
    }

    /**
     * Each endpoint's first address, or its number if it has none. ibacm takes the number in a request for counters as a
     * port number too, so numbers alone would miss most endpoints after the first.
     */
    public List<String> endpoints() {
        return ask(connection -> {
            List<String> found = new ArrayList<>();
            for (int number = 1; number <= MAX_ENDPOINT; number++) {
                AcmConnection.Reply reply = connection.ask(ENDPOINT_QUERY, number, 0, new byte[0]);
                if (reply.status() == INVALID) {
                    break;
                }
                requireSuccess(reply);
                found.add(firstAddress(reply.body()).orElse(String.valueOf(number)));
            }
            return found;
        });
    }

    private static Optional<String> firstAddress(ByteBuffer endpoint) {
        if (endpoint.limit() < ADDRESSES_AT + ADDRESS_BYTES || endpoint.getShort(ADDRESS_COUNT_AT) == 0) {
            return Optional.empty();
        }
        String text = UTF_8.decode(endpoint.slice(ADDRESSES_AT, ADDRESS_BYTES)).toString();
        return Optional.of(text.split("\0", 2)[0].replaceAll("\\p{Cc}", " ")).filter(address -> !address.isEmpty());
    }

    /** An {@code acm_ep_addr_data} with the source flag, in host order. Its type is 1 for a name, 2 for IPv4 and 3 for IPv6. */
    private static byte[] source(String endpoint) {
        byte[] bytes;
        int type;
        try {
            bytes = InetAddress.ofLiteral(endpoint).getAddress();
            type = bytes.length == Integer.BYTES ? 2 : 3;
        } catch (IllegalArgumentException noLiteral) {
            bytes = endpoint.getBytes(UTF_8);
            type = 1;
        }
        return ByteBuffer.allocate(Long.BYTES + ADDRESS_BYTES)
                .order(ByteOrder.nativeOrder())
                .putInt(1)
                .putShort((short) type)
                .put(Long.BYTES, bytes)
                .array();
    }

    private <T> T ask(Query<T> query) {
        if (address instanceof InetSocketAddress internet && internet.isUnresolved()) {
            throw failure("no host has this name");
        }
        try (AcmConnection connection = new AcmConnection(address, limit)) {
            try {
                connection.connect(address);
            } catch (IOException e) {
                throw failure("cannot connect (" + e.getMessage() + "); start ibacm, or name the socket or port that"
                        + " its server_mode gives");
            }
            return query.ask(connection);
        } catch (IOException e) {
            throw failure(String.valueOf(e.getMessage()));
        }
    }

    private void requireSuccess(AcmConnection.Reply reply) {
        if (reply.status() != 0) {
            throw failure("it refused the request with status " + reply.status() + "; its log may say why");
        }
    }

    private FixtureException failure(String cause) {
        return new FixtureException("ibacm at " + name + ": " + cause);
    }
}
