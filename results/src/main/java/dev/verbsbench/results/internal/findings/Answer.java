package dev.verbsbench.results.internal.findings;

import dev.verbsbench.results.internal.table.Text;

/**
 * One finding.
 *
 * @param statement what the rows show, without a full stop
 * @param evidence the figures and rows that it rests on; may be empty
 * @param advice why to run the command; may be empty
 * @param command for a shell; may be empty
 */
public record Answer(Question question, String statement, String evidence, String advice, String command) {
    /** All but the command, which follows it. */
    public String sentence() {
        String finding = statement + (evidence.isEmpty() ? "" : " (" + evidence + ")");
        return Text.join(". ", finding, advice) + (command.isEmpty() ? "." : ":");
    }
}
