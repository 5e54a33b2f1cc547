package dev.verbsbench.results;

import dev.verbsbench.results.internal.compare.Change;
import dev.verbsbench.results.internal.compare.Comparison;
import dev.verbsbench.results.internal.output.ComparisonOutput;
import dev.verbsbench.results.internal.output.OutcomeText;
import java.util.List;
import java.util.Map;

/** What a {@link Gate} found. */
public final class GateResult {
    private final Comparison comparison;

    /** The verdict on one metric of one benchmark. */
    public static final class Finding {
        private final Change change;

        private Finding(Change change) {
            this.change = change;
        }

        /** JMH's full name. */
        public String benchmark() {
            return change.key().benchmark();
        }

        /** JMH's short name for the mode, such as {@code avgt}. */
        public String mode() {
            return change.key().mode().label();
        }

        /** All parameters, sorted by name. */
        public Map<String, String> params() {
            return change.key().params();
        }

        /** The JDK's label or version, on the new side if the row is there; empty if the input does not say. */
        public String jdk() {
            return change.key().jdk();
        }

        /** The measure that decided the verdict: {@code primary}, or a secondary metric's name. */
        public String metric() {
            return change.metric();
        }

        /** New over base, or NaN if there is no such ratio. */
        public double ratio() {
            return change.ratio().value();
        }

        /** What the verdict rests on, such as slower code or a slower driver; may be empty. */
        public String note() {
            return change.note();
        }

        public Verdict verdict() {
            return change.verdict();
        }
    }

    GateResult(Comparison comparison) {
        this.comparison = comparison;
    }

    public Outcome outcome() {
        return comparison.outcome();
    }

    /** The outcome, the rows that caused it and the next step, in a few lines. */
    public String summary() {
        return new OutcomeText(comparison).plain();
    }

    /** False on a regression, and also if the gate is undecided. */
    public boolean passed() {
        return comparison.outcome() == Outcome.PASSED;
    }

    /** The status with which {@code compare} would exit. */
    public int exitStatus() {
        return comparison.outcome().exitStatus();
    }

    public List<Finding> findings() {
        return comparison.changes().stream().map(Finding::new).toList();
    }

    /** What a reader should know before trusting the verdicts. */
    public List<String> warnings() {
        return comparison.warnings();
    }

    /** For a terminal. */
    public String table() {
        return new ComparisonOutput(comparison).table();
    }

    /** The regression CSV. */
    public String csv() {
        return new ComparisonOutput(comparison).csv();
    }

    /** For a pull request. */
    public String markdown() {
        return new ComparisonOutput(comparison).markdown();
    }
}
