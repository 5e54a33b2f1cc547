package dev.verbsbench.results.internal.compare;

import dev.verbsbench.results.Outcome;

/** Why a gate does not pass, most urgent first, with the step that deals with it. */
public enum Cause {
    REGRESSION("Fix the regression. If it is intended, make the new run the baseline."),
    PARTIAL_RUN("Repeat or resume the run that is not whole, or pass --allow-partial to judge the rows that it has."),
    BUSY_MACHINE("Measure again while nothing else runs on the machine."),
    SHARED_WITH_C("Measure both sides again, one after the other. If C is still slower, look at the driver."),
    SUSPECT(
            "Measure the rows that look worse again on both sides, with more forks. Raise --time-budget for a run of verbsbench, or -f where that set their number."),
    SKIPPED("Remove the cause of the skip and run again, or leave the skipped rows out of the run."),
    MISSING("Measure the missing rows or, if they were removed on purpose, pass --allow-missing."),
    NO_SCORE("Measure the gated metrics on both sides, with the same profilers and options."),
    INCOMPARABLE("Measure both sides again with the same device, path, mode and release."),
    UNREPLICATED("Measure both sides with several forks, such as -f 5, and compare JMH's JSON or run folders."),
    NOTHING_JUDGED("Compare runs that have rows and gated metrics in common."),
    STRICT("Add forks until every row is EQUIVALENT or IMPROVED, as --strict demands.");

    private final String nextStep;

    Cause(String nextStep) {
        this.nextStep = nextStep;
    }

    public String nextStep() {
        return nextStep;
    }

    public Outcome outcome() {
        return this == REGRESSION ? Outcome.REGRESSED : Outcome.UNDECIDED;
    }
}
