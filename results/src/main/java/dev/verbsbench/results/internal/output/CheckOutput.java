package dev.verbsbench.results.internal.output;

import dev.verbsbench.results.internal.limit.Check;
import dev.verbsbench.results.internal.limit.Check.Finding;
import dev.verbsbench.results.internal.limit.Check.Result;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A check against limits in every format. */
public final class CheckOutput {
    private static final Sheet<Finding> SHEET = new Sheet<Finding>()
            .key(finding -> finding.row().key())
            .text("jdk", finding -> finding.row().key().jdk())
            .text("device", finding -> finding.row().device())
            .text("input", Finding::source)
            .text("limit", CheckOutput::limit)
            .text("unit", finding -> finding.limit().unit())
            .number("bound", finding -> finding.limit().bound())
            .number("value", Finding::value)
            .text("result", finding -> finding.result().name())
            .text("note", Finding::note);

    private final Check check;
    private final List<Finding> urgentFirst;
    private final UsualParams params;

    public CheckOutput(Check check) {
        this.check = check;
        this.urgentFirst = check.findings().stream()
                .sorted(Comparator.comparing(Finding::result))
                .toList();
        this.params = new UsualParams(
                urgentFirst.stream().map(finding -> finding.row().key()).toList());
    }

    public String csv() {
        return SHEET.csv(check.findings());
    }

    public String json() {
        Map<String, Object> document = new LinkedHashMap<>();
        document.put("result", check.result().name());
        document.put("gaps", check.gaps());
        document.put("rows", SHEET.objects(check.findings()));
        return Sheet.json(document);
    }

    public String table() {
        return columns().plain() + Notes.plain(notes()) + conclusion();
    }

    public String markdown() {
        List<String> notes = notes();
        notes.addAll(conclusionLines());
        return columns().markdown() + Notes.markdown(notes);
    }

    /** Why the check passed or did not, as lines for a terminal. */
    public String conclusion() {
        return Notes.plain(conclusionLines());
    }

    private List<String> conclusionLines() {
        List<String> lines = new ArrayList<>(check.gaps());
        String counts = check.count(Result.MET) + " met, " + check.count(Result.MISSED) + " missed, "
                + check.count(Result.UNJUDGED) + " unjudged";
        lines.add(
                switch (check.result()) {
                    case MET -> "passed: every limit was met (" + counts + ")";
                    case MISSED -> "FAILED: a limit was missed (" + counts + ")";
                    case UNJUDGED -> "NOT JUDGED: a run is not whole, or a limit could not be judged (" + counts + ")";
                });
        return lines;
    }

    private List<String> notes() {
        List<String> notes = new ArrayList<>(params.note());
        notes.addAll(Notes.devices(check.runs()));
        return notes;
    }

    private Table<Finding> columns() {
        return new Table<>(urgentFirst)
                .varying("input", Finding::source)
                .left("benchmark", finding -> finding.row().key().shortName())
                .left("params", finding -> params.of(finding.row().key()))
                .left("binding", finding -> finding.row().key().binding())
                .left("pair", finding -> finding.row().key().pair().label())
                .threads(finding -> finding.row().key())
                .varying("jdk", finding -> finding.row().key().jdk())
                .varying("device", finding -> finding.row().device())
                .left("limit", CheckOutput::limit)
                .right("value", CheckOutput::value)
                .left("result", finding -> finding.result().name())
                .left("note", Finding::note);
    }

    private static String limit(Finding finding) {
        return finding.limit().option().substring("--".length());
    }

    /** With as many digits as it takes to tell a near miss from its bound. */
    private static String value(Finding finding) {
        if (Double.isNaN(finding.value())) {
            return "";
        }
        int digits = 4;
        while (finding.result() == Result.MISSED
                && digits < 13
                && Numbers.significant(finding.value(), digits)
                        .equals(Numbers.significant(finding.limit().bound(), digits))) {
            digits++;
        }
        return Numbers.significant(finding.value(), digits) + " "
                + finding.limit().unit();
    }
}
