package dev.verbsbench.bench.fork.proof;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.verbsbench.bench.binding.LoopFailures;
import dev.verbsbench.bench.binding.Regions;
import dev.verbsbench.bench.binding.Twins;
import dev.verbsbench.bench.binding.Verb;
import dev.verbsbench.bindings.ExtendedCompletionQueue;
import dev.verbsbench.bindings.ProtectionDomain;
import dev.verbsbench.bindings.ReceiveList;
import dev.verbsbench.bindings.VerbsException;
import dev.verbsbench.bindings.generated.ibv_cq_ex;
import dev.verbsbench.bindings.generated.ibv_mr;
import dev.verbsbench.bindings.generated.ibv_poll_cq_attr;
import dev.verbsbench.bindings.generated.ibv_recv_wr;
import dev.verbsbench.bindings.generated.ibv_sge;
import dev.verbsbench.fixtures.Adapter;
import dev.verbsbench.fixtures.FixtureException;
import dev.verbsbench.fixtures.Owner;
import dev.verbsbench.fixtures.PollDeadline;
import dev.verbsbench.fixtures.Request;
import dev.verbsbench.spi.VerbsBinding;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.function.Consumer;

/** Proves with real messages each verb of a user's binding that a benchmark could time on this device. */
public final class BindingProof {
    private static final int COMPLETIONS = 256;
    private static final int REGIONS = 8;

    private final VerbsBinding binding;
    private final List<Verb> verbs;
    private final Owner owner;
    private final Adapter adapter;
    private final Consumer<String> begin;

    private BindingProof(VerbsBinding binding, Owner owner, Adapter adapter, Consumer<String> begin) {
        this.binding = binding;
        this.verbs = Verb.of(binding);
        this.owner = owner;
        this.adapter = adapter;
        this.begin = begin;
    }

    /** Throws at the first fault. {@code begin} is told of each step beforehand, so that a crash can be traced to it. */
    public static void run(VerbsBinding binding, Owner owner, Adapter adapter, Consumer<String> begin) {
        new BindingProof(binding, owner, adapter, begin).run();
    }

    private void run() {
        Messages messages = connect();
        QueueProof queues = new QueueProof(binding, messages);
        prove(queues::postSend, Verb.POST_SEND);
        prove(queues::postRecv, Verb.POST_RECV);
        prove(queues::pollCq, Verb.POLL_CQ);
        prove(() -> registration(messages), Verb.REG_MR, Verb.DEREG_MR);
        // It has no effect to look for.
        prove(() -> binding.emptyCall(0), Verb.EMPTY_CALL);
        if (verbs.contains(Verb.START_POLL) && hasExtendedQueues()) {
            boolean stamps = adapter.device().hasCompletionTimestamps();
            Messages extended = connect(stamps ? Request.Feature.TIMESTAMPS : Request.Feature.EXTENDED_QUEUE);
            prove(() -> extendedPoll(extended), Verb.START_POLL, Verb.END_POLL);
            if (stamps) {
                prove(() -> timestamps(extended), Verb.READ_COMPLETION_TS);
            }
        }
    }

    private Messages connect(Request.Feature... features) {
        begin.accept("connecting a queue pair to itself for the proof");
        return new Messages(owner, adapter, features);
    }

    private void prove(Runnable proof, Verb... needed) {
        if (verbs.containsAll(List.of(needed))) {
            begin.accept(String.join(
                    " and ", List.of(needed).stream().map(Verb::method).toList()));
            proof.run();
        }
    }

    static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new FixtureException(otherwise);
        }
    }

    private boolean hasExtendedQueues() {
        try {
            adapter.device().createExtendedCompletionQueue(1, false).close();
            return true;
        } catch (VerbsException e) {
            return false;
        }
    }

    /** Two completions wait, so that the one behind shows whether the binding took exactly one. */
    private void extendedPoll(Messages messages) {
        ExtendedCompletionQueue queue = (ExtendedCompletionQueue) messages.queues.receiveQueue();
        long cq = queue.nativeHandle();
        long attributes = ibv_poll_cq_attr.allocate(Arena.global()).address();
        for (int i = 0; i < COMPLETIONS; i++) {
            require(
                    !LoopFailures.started(binding.startPoll(cq, attributes)),
                    "it reported a completion that it never had, from an empty queue");
            deliver(messages, 2);
            PollDeadline deadline = adapter.localDeadline();
            while (!LoopFailures.started(binding.startPoll(cq, attributes))) {
                deadline.idle();
            }
            require(
                    Messages.longAt(cq + ibv_cq_ex.wr_id$offset()) == messages.id(0),
                    "it dropped a completion, or reported one that it never had");
            binding.endPoll(cq);
            startPoll(queue);
            long next = queue.id();
            queue.endPoll();
            require(next == messages.id(1), "it reported a completion, and left it in the queue");
        }
    }

    private void timestamps(Messages messages) {
        ExtendedCompletionQueue queue = (ExtendedCompletionQueue) messages.queues.receiveQueue();
        for (int i = 0; i < COMPLETIONS; i++) {
            deliver(messages, 1);
            startPoll(queue);
            boolean same = binding.readCompletionTs(queue.nativeHandle()) == queue.timestamp();
            queue.endPoll();
            require(same, "it returned another time than the completion's");
        }
    }

    private static void deliver(Messages messages, int count) {
        messages.renew(Long.BYTES);
        messages.receiver.post(messages.receives(0, count));
        for (int slot = 0; slot < count; slot++) {
            messages.send(slot);
        }
    }

    private void startPoll(ExtendedCompletionQueue queue) {
        PollDeadline deadline = adapter.localDeadline();
        while (!queue.startPoll()) {
            deadline.idle();
        }
    }

    /** A message must arrive in the last bytes of each region. A domain can be freed only once it has no region left. */
    private void registration(Messages messages) {
        Regions regions = Regions.allocate(owner, adapter.domain(), 2 * Regions.PAGE, REGIONS, false);
        for (int i = 0; i < 2 * REGIONS; i++) {
            int index = i % REGIONS;
            long region = register(regions, adapter.domain(), index);
            long end = regions.start(index) + regions.size() - Messages.LARGEST_BYTES;
            messages.renew(Messages.LARGEST_BYTES);
            ReceiveList receive = messages.receives(0, 1);
            long buffer = Messages.longAt(receive.nativeHandle() + ibv_recv_wr.sg_list$offset());
            int key = Twins.MEMORY.get(JAVA_INT_UNALIGNED, region + ibv_mr.lkey$offset());
            Twins.MEMORY.set(JAVA_LONG_UNALIGNED, buffer + ibv_sge.addr$offset(), end);
            Twins.MEMORY.set(JAVA_INT_UNALIGNED, buffer + ibv_sge.lkey$offset(), key);
            messages.receiver.post(receive);
            try {
                messages.send(0);
                messages.await(messages.queues.receiveQueue());
            } catch (VerbsException e) {
                throw new FixtureException("its region does not take a message: " + e.getMessage(), e);
            }
            require(messages.isAt(0, end), "a message to its region arrived elsewhere");
            deregister(regions, region);
        }
        ProtectionDomain domain = adapter.device().allocateProtectionDomain();
        for (int index = 0; index < REGIONS; index++) {
            deregister(regions, register(regions, domain, index));
        }
        try {
            domain.close();
        } catch (VerbsException e) {
            throw new FixtureException("it dropped work: a region is still registered, so " + e.getMessage(), e);
        }
    }

    private long register(Regions regions, ProtectionDomain domain, int index) {
        long region = binding.regMr(
                regions.function("ibv_reg_mr_iova2"),
                domain.nativeHandle(),
                regions.start(index),
                regions.size(),
                regions.accessFlags());
        if (region <= 0) {
            throw regions.failure("ibv_reg_mr", (int) region);
        }
        require(
                Messages.longAt(region + ibv_mr.pd$offset()) == domain.nativeHandle(),
                "it returned no ibv_mr of the domain that it was given");
        return region;
    }

    private void deregister(Regions regions, long region) {
        int status = binding.deregMr(regions.function("ibv_dereg_mr"), region);
        require(status == 0, "it returned " + status + " for a region of its own");
    }
}
