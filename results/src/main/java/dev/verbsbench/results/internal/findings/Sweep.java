package dev.verbsbench.results.internal.findings;

import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.model.RowKey;
import java.util.List;

/** Rows of one binding that differ in the setting that a {@link Question} is about. */
public sealed interface Sweep permits SizeSweep, GainSweep {
    /** What it lacks to answer its question. */
    enum Lack {
        NOTHING,
        FORKS,
        VALUES,
        LARGER_VALUES
    }

    Question question();

    /** What its rows share. */
    RowKey key();

    List<Row> rows();

    /** The numeric parameter that they differ in. */
    String param();

    /** The answer, without figures that would differ between bindings. */
    String statement();

    /** The times behind the statement. */
    String figures();

    Lack lack();
}
