package dev.verbsbench.bindings;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.verbsbench.bindings.generated.Rdma;
import dev.verbsbench.bindings.generated.pollfd;
import dev.verbsbench.bindings.generated.sockaddr_in6;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.Inet6Address;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An rsocket, or the kernel's TCP socket reached through the same calls. Sending and receiving never block, small
 * messages leave at once, and one thread uses a socket at a time.
 *
 * <p>Closing a connected rsocket waits until the other host has acknowledged what was sent, or the queue pair's retries
 * have run out.
 */
public final class StreamSocket extends Resource {
    private static final long POLL_INTERVAL_NANOS = 1_000_000;

    private final Stack stack;
    private final Function<String, MemorySegment> library;
    private final ControlPath path = new ControlPath();
    private final MemorySegment send;
    private final MemorySegment receive;
    private String subject = "a new socket";

    /** What carries the bytes. */
    public enum Stack {
        /** librdmacm's {@code rsocket}, {@code rsend} and {@code rrecv}. */
        RSOCKET,
        /** The C library's {@code socket}, {@code send} and {@code recv}. */
        TCP;

        String name(String call) {
            return this == RSOCKET ? "r" + call : call;
        }
    }

    private StreamSocket(Stack stack, Function<String, MemorySegment> library, int descriptor) {
        // A resource's handle is never 0, and a descriptor can be.
        super(descriptor + 1L, List.of());
        this.stack = stack;
        this.library = library;
        send = library.apply(stack.name("send"));
        receive = library.apply(stack.name("recv"));
    }

    /** A socket that listens. {@code bufferBytes} sizes both buffers of what it accepts; 0 keeps the stack's own. */
    public static StreamSocket listen(Stack stack, InetSocketAddress local, int backlog, int bufferBytes) {
        return open(stack, local, bufferBytes, socket -> {
            socket.bind(local);
            socket.check("listen", backlog);
            return socket;
        });
    }

    /** A connected socket. Without a source, the routing table chooses it. */
    public static StreamSocket connect(
            Stack stack,
            @Nullable InetSocketAddress source,
            InetSocketAddress destination,
            int bufferBytes,
            Duration timeout) {
        return open(stack, destination, bufferBytes, socket -> {
            if (source != null) {
                socket.bind(source);
            }
            socket.connect(destination, timeout);
            return socket;
        });
    }

    private static StreamSocket open(
            Stack stack, InetSocketAddress like, int bufferBytes, Function<StreamSocket, StreamSocket> finish) {
        Verbs.requireSupportedPlatform();
        Function<String, MemorySegment> library =
                stack == Stack.RSOCKET ? ConnectionManager.system()::function : ControlPath::libc;
        ControlPath path = new ControlPath();
        int family = like.getAddress() instanceof Inet6Address ? Rdma.AF_INET6() : Rdma.AF_INET();
        int descriptor = (int) path.call(library.apply(stack.name("socket")), family, Rdma.SOCK_STREAM());
        if (descriptor < 0) {
            throw new VerbsException(
                    stack.name("socket"),
                    path.errno(),
                    stack == Stack.RSOCKET ? ConnectionManager.NEEDS : SocketAddresses.describe(like));
        }
        StreamSocket socket = new StreamSocket(stack, library, descriptor);
        try {
            socket.check("fcntl", Rdma.F_SETFL(), Rdma.O_NONBLOCK());
            socket.set(Rdma.IPPROTO_TCP(), Rdma.TCP_NODELAY(), 1);
            if (bufferBytes > 0) {
                socket.set(Rdma.SOL_SOCKET(), Rdma.SO_SNDBUF(), bufferBytes);
                socket.set(Rdma.SOL_SOCKET(), Rdma.SO_RCVBUF(), bufferBytes);
            }
            return finish.apply(socket);
        } catch (RuntimeException e) {
            socket.close();
            throw e;
        }
    }

    private void set(int level, int option, int value) {
        try (Arena arena = Arena.ofConfined()) {
            check(
                    "setsockopt",
                    level,
                    option,
                    arena.allocateFrom(JAVA_INT, value).address(),
                    Integer.BYTES);
        }
    }

    private void bind(InetSocketAddress local) {
        subject = "at " + SocketAddresses.describe(local);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment struct = SocketAddresses.write(local, arena);
            check("bind", struct.address(), struct.byteSize());
        }
    }

    private void connect(InetSocketAddress destination, Duration timeout) {
        subject = "to " + SocketAddresses.describe(destination);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment struct = SocketAddresses.write(destination, arena);
            int errno = call("connect", struct.address(), struct.byteSize()) == 0 ? 0 : path.errno();
            if (errno == Rdma.EINPROGRESS()) {
                errno = await(Rdma.POLLOUT(), timeout) ? pendingError(arena) : Rdma.ETIMEDOUT();
            }
            if (errno != 0) {
                throw new VerbsException(
                        stack.name("connect"),
                        errno,
                        subject + "; check that the other side listens there"
                                + (stack == Stack.RSOCKET
                                        ? ", that an RDMA device reaches it, and that ulimit -l holds the buffers"
                                        : ", and firewalls"));
            }
        }
    }

    private int pendingError(Arena arena) {
        MemorySegment error = arena.allocate(JAVA_INT);
        long length = arena.allocateFrom(JAVA_INT, Integer.BYTES).address();
        check("getsockopt", Rdma.SOL_SOCKET(), Rdma.SO_ERROR(), error.address(), length);
        return error.get(JAVA_INT, 0);
    }

    /** An {@code rpoll} that times out can leave other threads' calls waiting, so this polls with a timeout of 0. */
    private boolean await(int events, Duration timeout) {
        long start = System.nanoTime();
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment watched = pollfd.allocate(arena);
            pollfd.fd(watched, descriptor());
            pollfd.events(watched, (short) events);
            MemorySegment poll = library.apply(stack.name("poll"));
            while ((int) path.call(poll, watched.address(), 1, 0) <= 0) {
                if (System.nanoTime() - start >= TimeUnit.NANOSECONDS.convert(timeout)) {
                    return false;
                }
                LockSupport.parkNanos(POLL_INTERVAL_NANOS);
            }
            return true;
        }
    }

    /**
     * Waits for a connection, which the caller closes.
     *
     * @return the connection, or nothing when the time ran out
     */
    public Optional<StreamSocket> accept(Duration timeout) {
        if (!await(Rdma.POLLIN(), timeout)) {
            return Optional.empty();
        }
        StreamSocket accepted = new StreamSocket(stack, library, check("accept"));
        accepted.subject = subject;
        return Optional.of(accepted);
    }

    /** The address that this is bound to. */
    public InetSocketAddress localAddress() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment struct = sockaddr_in6.allocate(arena);
            long length = arena.allocateFrom(JAVA_INT, (int) struct.byteSize()).address();
            check("getsockname", struct.address(), length);
            return SocketAddresses.read(struct.address());
        }
    }

    /** Sends as many of these bytes as there is room for, and returns their count, which may be 0. */
    public long send(HostMemory memory, long offset, long length) {
        long sent = transfer(send, memory, offset, length);
        return sent >= 0 ? sent : nothingOrThrow("send");
    }

    /** Takes up to {@code length} bytes that have arrived, and returns their count, or -1 at the stream's end. */
    public long receive(HostMemory memory, long offset, long length) {
        long received = transfer(receive, memory, offset, length);
        if (received == 0 && length > 0) {
            return -1;
        }
        return received >= 0 ? received : nothingOrThrow("recv");
    }

    private long transfer(MemorySegment function, HostMemory memory, long offset, long length) {
        Objects.checkFromIndexSize(offset, length, memory.segment().byteSize());
        int flags = Rdma.MSG_DONTWAIT() | Rdma.MSG_NOSIGNAL();
        return path.call(function, descriptor(), memory.bufferAddress() + offset, length, flags, 0, 0);
    }

    private long nothingOrThrow(String call) {
        if (path.errno() != Rdma.EAGAIN() && path.errno() != Rdma.EINTR()) {
            throw new VerbsException(stack.name(call), path.errno(), subject);
        }
        return 0;
    }

    /** The descriptor, for calls that this API does not wrap. */
    @Override
    public long nativeHandle() {
        return super.nativeHandle() - 1;
    }

    private int descriptor() {
        return (int) nativeHandle();
    }

    private int call(String name, long... arguments) {
        long[] all = new long[arguments.length + 1];
        all[0] = descriptor();
        System.arraycopy(arguments, 0, all, 1, arguments.length);
        return (int) path.call(library.apply(stack.name(name)), all);
    }

    private int check(String name, long... arguments) {
        int result = call(name, arguments);
        if (result < 0) {
            String advice = stack == Stack.RSOCKET ? EventChannel.advice(path.errno()) : "";
            throw new VerbsException(stack.name(name), path.errno(), subject + advice);
        }
        return result;
    }

    @Override
    void destroy(long open) {
        // The descriptor is gone whatever this returns.
        call("close");
    }
}
