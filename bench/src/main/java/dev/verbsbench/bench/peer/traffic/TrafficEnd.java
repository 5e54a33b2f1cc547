package dev.verbsbench.bench.peer.traffic;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.verbsbench.bench.peer.QueueAccess;
import dev.verbsbench.bindings.AddressHandle;
import dev.verbsbench.bindings.CompletionChannel;
import dev.verbsbench.bindings.CompletionQueue;
import dev.verbsbench.bindings.Completions;
import dev.verbsbench.bindings.Device;
import dev.verbsbench.bindings.MemoryRegion;
import dev.verbsbench.bindings.Operation;
import dev.verbsbench.bindings.QueuePair;
import dev.verbsbench.bindings.ReceiveList;
import dev.verbsbench.bindings.SendList;
import dev.verbsbench.bindings.SharedReceiveQueue;
import dev.verbsbench.fixtures.Adapter;
import dev.verbsbench.fixtures.Connection;
import dev.verbsbench.fixtures.Owner;
import dev.verbsbench.fixtures.PollDeadline;
import dev.verbsbench.fixtures.QueuePairs;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One end of traffic: queue pairs that share a completion queue, and the {@linkplain BufferLayout buffers} that messages
 * leave from and arrive in.
 */
public final class TrafficEnd {
    /** In the ID of a request, which holds its lane above this bit. */
    public static final long RECEIVE_BIT = 1;

    /** What a compare-and-swap finds and leaves, so that every one succeeds. */
    public static final long SWAPPED = 0x0123456789abcdefL;

    private static final int COMPLETIONS_PER_POLL = 16;

    private final Owner owner;
    private final Device device;
    private final Traffic traffic;
    private final QueueAccess access;
    private final PollDeadline pollDeadline;
    private final @Nullable CompletionChannel channel;
    private final CompletionQueue queue;
    private final @Nullable SharedReceiveQueue sharedReceives;
    private final MemoryRegion region;
    private final BufferLayout layout;
    private final long inOffset;
    private final List<Lane> lanes = new ArrayList<>();
    private final Completions completions = new Completions(COMPLETIONS_PER_POLL);
    private final Arena arena;
    private final long armed;
    private final Map<String, String> facts = new TreeMap<>();
    private final boolean inline;

    /**
     * A connected queue pair with its requests.
     *
     * @param pair the queue pair
     * @param quiet a post that ends no group
     * @param signalled a post that ends one
     * @param receive one receive
     * @param target where its messages go
     * @param start where its buffer starts among those of either direction, at both ends
     */
    public record Lane(
            QueuePair pair, SendList quiet, SendList signalled, ReceiveList receive, Target target, long start) {}

    /**
     * The far end of a lane.
     *
     * @param queuePair its number
     * @param handle its address, for datagrams
     * @param buffer the first of the buffers that one-sided operations work on
     * @param key their remote key
     */
    public record Target(int queuePair, @Nullable AddressHandle handle, long buffer, int key) {}

    private TrafficEnd(Owner owner, QueuePairs built, Traffic traffic, PollDeadline pollDeadline, QueueAccess access) {
        this.owner = owner;
        this.access = access;
        access.open(owner, built);
        this.traffic = traffic;
        this.pollDeadline = pollDeadline;
        arena = owner.own(Arena.ofShared());
        armed = nativeCopy(0);
        device = built.domain().device();
        channel = built.channel();
        queue = built.sendQueue();
        region = built.region();
        sharedReceives = built.sharedReceives();
        layout = traffic.layout();
        inOffset = layout.total();
        inline = built.inlineBytes() > 0;
        facts.put("relaxedOrdering", String.valueOf(built.relaxedOrdering()));
        facts.put("slots", String.valueOf(layout.slots()));
        facts.put("buffers", String.valueOf(layout.buffers()));
    }

    /** One end of a connection that was made with {@link Traffic#request}, with its receive queues full. */
    static TrafficEnd over(Owner owner, Connection connection, Traffic traffic, QueueAccess access) {
        TrafficEnd end =
                new TrafficEnd(owner, connection.queuePairs(), traffic, new PollDeadline(connection.control()), access);
        // Both buffers have the same layout. A read takes the bytes that leave there, and the rest work on those that
        // arrive.
        long exposed = connection.remoteAddress() + (traffic.operation() == Operation.READ ? 0 : end.payloadOffset());
        for (QueuePair pair : connection.queuePairs().all()) {
            int remote = connection.remoteQueuePair(end.lanes.size());
            Lane lane =
                    end.addLane(pair, new Target(remote, connection.addressHandle(), exposed, connection.remoteKey()));
            for (int i = 0; i < traffic.pipeline().receives(); i++) {
                lane.receive().setBuffer(0, end.inOffset + lane.start() + end.layout.slot(i), end.arrivalSize());
                end.postReceive(lane);
            }
        }
        return end;
    }

    /** An end in RTS whose raw packets carry their own addresses. It only sends. */
    public static TrafficEnd withoutPeer(Owner owner, Adapter adapter, Traffic traffic) {
        QueuePairs built = QueuePairs.create(owner, adapter, traffic.queues(0)).start();
        TrafficEnd end = new TrafficEnd(owner, built, traffic, new PollDeadline(null), QueueAccess.VERBS);
        built.all().forEach(pair -> end.addLane(pair, new Target(0, null, 0, 0)));
        return end;
    }

    private Lane addLane(QueuePair pair, Target target) {
        long start = layout.start(lanes.size());
        lanes.add(
                new Lane(pair, sends(target, start, false), sends(target, start, true), receive(start), target, start));
        return lanes.getLast();
    }

    /** On iWARP the accepting side may not send until it has received, so an empty write goes ahead on every lane. */
    void sendFirst() {
        SendList empty = owner.own(region.createSendList(1));
        empty.setBuffer(0, 0, 0);
        empty.setSignalled(0, true);
        for (Lane lane : lanes) {
            empty.setWrite(0, lane.target().buffer(), lane.target().key());
            access.post(lane.pair(), empty);
            pollDeadline.reset();
            while (access.poll(queue, completions) == 0) {
                pollDeadline.idle();
            }
            completions.requireSuccess(1, queue);
        }
    }

    private SendList sends(Target target, long start, boolean endsGroup) {
        SendList list = owner.own(region.createSendList(traffic.pipeline().batch()));
        for (int i = 0; i < list.length(); i++) {
            long offset = start + layout.slot(i);
            long remote = target.buffer() + offset;
            switch (traffic.operation()) {
                case SEND -> list.setSend(i);
                case WRITE -> list.setWrite(i, remote, target.key());
                case READ -> list.setRead(i, remote, target.key());
                case FETCH_ADD -> list.setFetchAdd(i, remote, target.key(), 1);
                case COMPARE_SWAP -> list.setCompareSwap(i, remote, target.key(), SWAPPED, SWAPPED);
            }
            AddressHandle handle = target.handle();
            if (handle != null) {
                list.setDestination(i, handle, target.queuePair());
            }
            list.setId(i, sendId(lanes.size()));
            list.setBuffer(i, requestOffset() + offset, traffic.size());
            list.setSignalled(i, endsGroup && traffic.pipeline().signals(i));
            list.setInline(i, inline);
        }
        return list;
    }

    private ReceiveList receive(long start) {
        ReceiveList list = owner.own(region.createReceiveList(1));
        list.setId(0, sendId(lanes.size()) | RECEIVE_BIT);
        list.setBuffer(0, inOffset + start, arrivalSize());
        return list;
    }

    private void postReceive(Lane lane) {
        if (sharedReceives == null) {
            access.post(lane.pair(), lane.receive());
        } else {
            sharedReceives.post(lane.receive());
        }
    }

    /** The ID of a lane's send requests. */
    public static long sendId(int lane) {
        return (long) lane << 1;
    }

    /** The address of a lane's first slot for send requests. */
    public long requestAddress(Lane lane) {
        return region.bufferAddress() + requestOffset() + lane.start();
    }

    /** The address of the slot that it matches at the peer; 0 for sends, which name none. */
    public long remoteAddress(Lane lane) {
        return traffic.operation() == Operation.SEND ? 0 : lane.target().buffer() + lane.start();
    }

    /** The address of a lane's first slot for receives. */
    public long receiveAddress(Lane lane) {
        return region.bufferAddress() + inOffset + lane.start();
    }

    /** Where in the region the buffers of send requests start. */
    public long requestOffset() {
        return traffic.fetches() ? inOffset : 0;
    }

    /** The length that a receive's completion must show. */
    public long arrivalSize() {
        return traffic.arrivalSize();
    }

    /** The bytes that leave from the first slot. */
    public MemorySegment out() {
        return region.segment().asSlice(0, traffic.size());
    }

    /** Gives every other slot the same bytes to send. */
    public void copyOutToAllSlots() {
        layout.offsets().skip(1).forEach(at -> region.segment().asSlice(at).copyFrom(out()));
    }

    /** The bytes that arrive in the first slot. */
    public MemorySegment in() {
        return region.segment().asSlice(payloadOffset(), traffic.size());
    }

    /** Those of every slot, buffer after buffer. */
    public List<MemorySegment> inSlots() {
        return layout.offsets()
                .mapToObj(at -> region.segment().asSlice(payloadOffset() + at, traffic.size()))
                .toList();
    }

    /** A datagram's bytes arrive after its header. */
    private long payloadOffset() {
        return inOffset + arrivalSize() - traffic.size();
    }

    /** The address of an int that says whether an event has been asked for. Every binding's loops share it. */
    public long armedFlag() {
        return armed;
    }

    /** The address of these values in native memory that lasts as long as this end. */
    public long nativeCopy(long... values) {
        return arena.allocateFrom(JAVA_LONG, values).address();
    }

    public Traffic traffic() {
        return traffic;
    }

    public QueueAccess access() {
        return access;
    }

    public Device device() {
        return device;
    }

    public PollDeadline pollDeadline() {
        return pollDeadline;
    }

    public List<Lane> lanes() {
        return lanes;
    }

    public CompletionQueue queue() {
        return queue;
    }

    public @Nullable CompletionChannel channel() {
        return channel;
    }

    public @Nullable SharedReceiveQueue sharedReceives() {
        return sharedReceives;
    }

    public MemoryRegion region() {
        return region;
    }

    public Completions completions() {
        return completions;
    }

    public boolean inlines() {
        return inline;
    }

    /** What is in force. */
    public Map<String, String> facts() {
        return facts;
    }
}
