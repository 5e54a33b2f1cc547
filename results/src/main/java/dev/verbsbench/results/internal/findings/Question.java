package dev.verbsbench.results.internal.findings;

/** What a finding answers, in the order in which findings are shown. */
public enum Question {
    CHEAPEST_BINDING("Cheapest binding", ""),
    BINDING_VERDICTS("Verdicts between bindings", ""),
    INLINE("Inline sends", "inline"),
    COPY_OR_REGISTER("Copy or register", "copyOrRegister"),
    BATCH("Batch size", "batch"),
    SIGNALLING("Signalling", "signalEvery");

    private final String title;
    private final String key;

    Question(String title, String key) {
        this.title = title;
        this.key = key;
    }

    public String title() {
        return title;
    }

    /** Its name in {@link Commands#SWEEPS}, which is also the parameter that it is about, if there is one. */
    String key() {
        return key;
    }
}
