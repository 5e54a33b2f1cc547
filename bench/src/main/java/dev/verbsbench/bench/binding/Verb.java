package dev.verbsbench.bench.binding;

import dev.verbsbench.spi.VerbsBinding;
import java.util.List;
import java.util.stream.Stream;

/** A method of {@link VerbsBinding}. A user's binding may have only some. */
public enum Verb {
    POST_SEND("postSend"),
    POST_RECV("postRecv"),
    POLL_CQ("pollCq"),
    START_POLL("startPoll"),
    READ_COMPLETION_TS("readCompletionTs"),
    END_POLL("endPoll"),
    REG_MR("regMr"),
    DEREG_MR("deregMr"),
    EMPTY_CALL("emptyCall");

    private final String method;

    Verb(String method) {
        this.method = method;
    }

    public String method() {
        return method;
    }

    /** Those that the binding overrides. */
    public static List<Verb> of(VerbsBinding binding) {
        List<String> overridden = Stream.of(VerbsBinding.class.getMethods())
                .filter(declared -> !List.of(binding.getClass().getMethods()).contains(declared))
                .map(declared -> declared.getName())
                .toList();
        return Stream.of(values())
                .filter(verb -> overridden.contains(verb.method))
                .toList();
    }
}
