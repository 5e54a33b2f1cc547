package dev.verbsbench.bench.guest;

import static dev.verbsbench.bench.guest.GuestChecks.same;

import dev.verbsbench.bindings.Access;
import dev.verbsbench.bindings.CompletionChannel;
import dev.verbsbench.bindings.CompletionQueue;
import dev.verbsbench.bindings.Completions;
import dev.verbsbench.bindings.GidEntry;
import dev.verbsbench.bindings.HostMemory;
import dev.verbsbench.bindings.MemoryRegion;
import dev.verbsbench.bindings.QueuePair;
import dev.verbsbench.bindings.ReceiveList;
import dev.verbsbench.bindings.Route;
import dev.verbsbench.bindings.SendList;
import dev.verbsbench.fixtures.internal.Deadline;
import dev.verbsbench.fixtures.internal.Owner;
import dev.verbsbench.fixtures.internal.device.Adapter;
import dev.verbsbench.fixtures.internal.device.DeviceChoice;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;

/** Sleeps on a completion channel, which the built-in device does not have. */
final class ChannelCheck {
    private static final Duration BRIEF = Duration.ofMillis(50);

    private ChannelCheck() {}

    static void run(String device) {
        try (Owner owner = new Owner()) {
            Adapter adapter = owner.own(Adapter.open(new DeviceChoice(device, null, null)));
            CompletionChannel channel = owner.own(adapter.device().createCompletionChannel());
            CompletionQueue sends = owner.own(channel.createCompletionQueue(4, 0));
            CompletionQueue receives = owner.own(channel.createCompletionQueue(4, 0));
            MemoryRegion region =
                    owner.own(adapter.domain().register(owner.own(HostMemory.allocate(4096)), Access.LOCAL_WRITE));
            QueuePair pair =
                    owner.own(adapter.domain().createQueuePair(sends, receives, new QueuePair.Capacity(4, 4, 0)));
            connectToItself(adapter, pair);
            SendList send = owner.own(region.createSendList(1));
            send.setBuffer(0, 0, 100);
            send.setSignalled(0, true);
            ReceiveList receive = owner.own(region.createReceiveList(1));
            receive.setBuffer(0, 2048, 2048);
            Completions completions = new Completions(4);
            for (long id = 1; id <= 2; id++) {
                receive.setId(0, id);
                pair.post(receive);
                receives.requestNotification();
                same("an event before any message", channel.awaitEvent(BRIEF), Optional.empty());
                pair.post(send);
                same("the queue with news", channel.awaitEvent(Deadline.limit()), Optional.of(receives));
                same("completions after the event", receives.poll(completions), 1);
                completions.requireSuccess(1);
                same("the completion's id", completions.id(0), id);
                same("its length", completions.byteLength(0), 100L);
                same("an event that nobody asked for", channel.awaitEvent(BRIEF), Optional.empty());
            }
            same(
                    "closing too early",
                    refusal(channel),
                    "cannot close this CompletionChannel: close its CompletionQueue first");
        }
    }

    private static void connectToItself(Adapter adapter, QueuePair pair) {
        GidEntry gid = Objects.requireNonNull(adapter.gid(null, null));
        int port = adapter.port().number();
        pair.toInit(port);
        pair.toReadyToReceive(new Route(port, adapter.port().mtu(), 0, pair.number(), 0, gid.gid(), gid.index()));
        pair.toReadyToSend(0);
    }

    private static String refusal(CompletionChannel channel) {
        try {
            channel.close();
            return "none";
        } catch (IllegalStateException e) {
            return String.valueOf(e.getMessage());
        }
    }
}
