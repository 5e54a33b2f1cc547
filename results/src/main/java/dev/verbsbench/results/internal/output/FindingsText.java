package dev.verbsbench.results.internal.output;

import dev.verbsbench.results.internal.findings.Answer;
import dev.verbsbench.results.internal.findings.Findings;
import dev.verbsbench.results.internal.model.Groups;
import dev.verbsbench.results.internal.model.Run;
import dev.verbsbench.results.internal.stats.Costs;
import dev.verbsbench.results.internal.table.Grid;
import dev.verbsbench.results.internal.table.NumberText;
import dev.verbsbench.results.internal.table.Text;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A run's findings for a terminal and in Markdown. Both are empty if it has none. */
final class FindingsText {
    /** In a terminal, for each question. */
    private static final int MOST_ANSWERS = 2;

    private static final Pattern SHELL_WORD = Pattern.compile("(?:'[^']*+'|\\\\.|[^ '\\\\]++)++");

    private final Findings findings;

    FindingsText(Run run) {
        this.findings = Findings.of(run, new Costs(run.rows()));
    }

    String plain() {
        if (findings.answers().isEmpty()) {
            return "";
        }
        List<Answer> shown = Groups.by(findings.answers(), Answer::question).stream()
                .flatMap(same -> same.stream().limit(MOST_ANSWERS))
                .toList();
        int left = findings.answers().size() - shown.size();
        return Text.wrapped(List.of(findings.heading()))
                + shown.stream().map(this::lines).collect(Collectors.joining())
                + (left > 0 ? "The report has " + NumberText.counted(left, "more finding") + ".\n" : "");
    }

    private String lines(Answer answer) {
        String sentence = Text.wrapped(List.of("- " + answer.sentence())).stripTrailing();
        String command = Text.printable(answer.command());
        String together = Text.join(" ", sentence, command);
        return (Grid.fitsTerminal(together) ? together : sentence + "\n" + continued(command)) + "\n";
    }

    /** Breaks a command only as a shell allows, so that it can still be copied. */
    private static String continued(String command) {
        StringBuilder lines = new StringBuilder();
        String line = "";
        for (String word :
                SHELL_WORD.matcher(command).results().map(MatchResult::group).toList()) {
            if (!line.isEmpty() && !Grid.fitsTerminal(Grid.GAP + line + " " + word + " \\")) {
                lines.append(Grid.GAP).append(line).append(" \\\n");
                line = "";
            }
            line = Text.join(" ", line, word);
        }
        return lines + Grid.GAP + line;
    }

    String markdown() {
        return findings.answers().isEmpty()
                ? ""
                : Text.markdown(findings.heading()) + "\n"
                        + Text.bullets(findings.answers().stream()
                                .map(answer -> Text.join(" ", answer.sentence(), answer.command()))
                                .toList());
    }
}
