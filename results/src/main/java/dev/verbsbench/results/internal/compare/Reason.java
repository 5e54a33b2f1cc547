package dev.verbsbench.results.internal.compare;

/**
 * One thing that keeps a gate from passing.
 *
 * @param text what was found; for a row, the note of its {@link Change}
 */
public record Reason(Cause cause, String text) {}
