package dev.verbsbench.bench.olderjdk;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/**
 * Methods that the JDK's classes gained after 17. A public method here takes the calls of the JDK's method with the same
 * name and types; an instance method's receiver comes first.
 */
public final class NewerMethods {
    private NewerMethods() {}

    /** Stands in for {@code Thread.Builder.OfPlatform}. */
    public record ThreadBuilder(boolean isDaemon, Supplier<String> names) {
        public ThreadBuilder daemon() {
            return new ThreadBuilder(true, names);
        }

        public ThreadBuilder name(String name) {
            return new ThreadBuilder(isDaemon, () -> name);
        }

        public ThreadBuilder name(String prefix, long first) {
            AtomicLong next = new AtomicLong(first);
            return new ThreadBuilder(isDaemon, () -> prefix + next.getAndIncrement());
        }

        public ThreadFactory factory() {
            return task -> {
                Thread thread = new Thread(task, names.get());
                thread.setDaemon(isDaemon);
                return thread;
            };
        }

        public Thread start(Runnable task) {
            Thread thread = factory().newThread(task);
            thread.start();
            return thread;
        }
    }

    public static ThreadBuilder ofPlatform() {
        return new ThreadBuilder(Thread.currentThread().isDaemon(), () -> "Thread");
    }

    public static <T> T getFirst(List<T> list) {
        return list.iterator().next();
    }

    public static <T> T getLast(List<T> list) {
        return list.listIterator(list.size()).previous();
    }

    /** A copy, where the JDK gives a view. */
    public static <T> List<T> reversed(List<T> list) {
        List<T> copy = new ArrayList<>(list);
        Collections.reverse(copy);
        return Collections.unmodifiableList(copy);
    }

    public static int ceilDiv(int x, int y) {
        return (int) ceilDiv((long) x, (long) y);
    }

    public static long ceilDiv(long x, int y) {
        return ceilDiv(x, (long) y);
    }

    public static long ceilDiv(long x, long y) {
        return -Math.floorDiv(-x, y);
    }

    public static int clamp(long value, int min, int max) {
        return (int) clamp(value, (long) min, (long) max);
    }

    public static long clamp(long value, long min, long max) {
        if (min > max) {
            throw new IllegalArgumentException(min + " > " + max);
        }
        return Math.min(max, Math.max(value, min));
    }

    /** Passes on only text that cannot be a host's name, so that nothing is looked up. */
    @SuppressWarnings("AddressSelection")
    public static InetAddress ofLiteral(String text) {
        String octet = "(25[0-5]|2[0-4]\\d|1?\\d?\\d)";
        boolean bare = !text.matches(octet + "(\\." + octet + "){3}|\\[.*");
        try {
            return InetAddress.getByName(bare ? "[" + text + "]" : text);
        } catch (UnknownHostException e) {
            throw new IllegalArgumentException("invalid IP address literal: " + text, e);
        }
    }
}
