package dev.verbsbench.bench.verbs.mirror;

import dev.verbsbench.bindings.VerbsException;
import dev.verbsbench.fixtures.internal.Deadline;
import dev.verbsbench.fixtures.internal.FixtureException;
import dev.verbsbench.fixtures.internal.Owner;
import dev.verbsbench.fixtures.internal.link.PollDeadline;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** A client's copy of a server's region. Only {@link #sync} belongs on a clock. */
public final class Mirror {
    private final MirrorQueuePair line;
    private final Part part;
    private final Runnable requireServer;
    private final Map<String, String> facts;
    private final Owner allocation;
    private ClientRegion copy;

    /** What a check found. A wrong byte that no push explains is an exception. */
    public enum Verdict {
        INTACT,
        /** The server was overwriting what the sync read. */
        TORN,
        /** The server is not ours, so nobody knows what its region holds. */
        UNKNOWN
    }

    /** Waits for the server's offer. {@code requireServer} throws once the server is known to have gone. */
    Mirror(Owner owner, MirrorQueuePair line, Part part, Runnable requireServer, Map<String, String> facts) {
        this.line = line;
        this.part = part;
        this.requireServer = requireServer;
        this.facts = facts;
        allocation = owner.own(new Owner());
        copy = new ClientRegion(allocation, line, awaitOffer(line, requireServer), part);
    }

    private static KiroMessage awaitOffer(MirrorQueuePair line, Runnable requireServer) {
        long start = System.nanoTime();
        while (System.nanoTime() - start < Deadline.limit().toNanos()) {
            KiroMessage note = line.poll();
            if (note != null && note.type() == KiroMessage.ACK) {
                return note;
            }
            if (note != null) {
                throw new FixtureException(
                        note.type() == KiroMessage.REJECT
                                ? "the server refuses access to its region"
                                : "the server began with a message of type " + note.type() + " and offered no region");
            }
            requireServer.run();
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
        }
        throw new FixtureException("the server offered no region " + Deadline.passed()
                + "; check that both sides use the same RDMA fabric, and that it is a mirror or KIRO");
    }

    public String device() {
        return line.domain.device().name();
    }

    /** What is in force on the connection. */
    public Map<String, String> facts() {
        return facts;
    }

    public PollDeadline pollDeadline() {
        return line.pollDeadline;
    }

    /** Returns the bytes copied. */
    public long sync() {
        return copy.sync();
    }

    /** Starts what {@link #check} judges. At least one sync must come between them, and no {@link #follow}. */
    public void clear() {
        copy.clear();
    }

    public Verdict check() {
        return copy.check();
    }

    /** The copy, until the next {@link #follow}. */
    public MemorySegment bytes() {
        return copy.bytes();
    }

    /** Moves to the server's new region, if it has announced one. KIRO's server waits 2 s at most for that. */
    public boolean follow() {
        requireServer.run();
        KiroMessage note = line.poll();
        if (note == null || note.type() != KiroMessage.REALLOC) {
            return false;
        }
        allocation.close();
        copy = new ClientRegion(allocation, line, note, part);
        line.send(KiroMessage.bare(KiroMessage.ACK));
        line.flush();
        return true;
    }

    /** Prefers the server's going to its effect on the queue pair. */
    public RuntimeException explain(RuntimeException seen) {
        if (!(seen instanceof VerbsException)) {
            return seen;
        }
        RuntimeException cause = line.pollDeadline.explain(seen);
        try {
            requireServer.run();
            return cause;
        } catch (FixtureException gone) {
            return gone;
        }
    }
}
