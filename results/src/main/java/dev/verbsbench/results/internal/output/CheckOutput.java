package dev.verbsbench.results.internal.output;

import dev.verbsbench.results.internal.limit.LimitCheck;
import dev.verbsbench.results.internal.limit.LimitCheck.Judgement;
import dev.verbsbench.results.internal.limit.LimitCheck.Result;
import dev.verbsbench.results.internal.table.NumberText;
import dev.verbsbench.results.internal.table.Table;
import dev.verbsbench.results.internal.table.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A check against limits in every format. */
public final class CheckOutput {
    private final LimitCheck check;
    private final List<Judgement> urgentFirst;
    private final SharedParams params;

    public CheckOutput(LimitCheck check) {
        this.check = check;
        this.urgentFirst = check.judgements().stream()
                .sorted(Comparator.comparing(Judgement::result))
                .toList();
        this.params = new SharedParams(urgentFirst.stream().map(Judgement::key).toList());
    }

    private Table<Judgement> data() {
        Table<Judgement> table = RowColumns.full(check.judgements(), Judgement::key)
                .text("jdk", judgement -> judgement.key().jdk())
                .text("device", judgement -> judgement.row().device())
                .text("input", Judgement::source)
                .text("limit", CheckOutput::limit)
                .text("unit", judgement -> judgement.limit().unit())
                .number("bound", judgement -> judgement.limit().bound())
                .number("value", Judgement::value)
                .text("result", judgement -> judgement.result().name())
                .text("note", Judgement::note);
        return RowColumns.withRanks(table, Judgement::key);
    }

    public String csv() {
        return data().csv();
    }

    public String json() {
        Map<String, Object> document = new LinkedHashMap<>();
        document.put("result", check.result().name());
        document.put("gaps", check.gaps());
        document.put("rows", data().objects());
        return Text.json(document);
    }

    public String table() {
        return columns().plain() + Text.lines(notes()) + conclusion();
    }

    public String markdown() {
        List<String> notes = notes();
        notes.addAll(conclusionLines());
        return columns().markdown() + Text.bullets(notes);
    }

    /** Why the check passed or did not, as lines for a terminal. */
    public String conclusion() {
        return Text.lines(conclusionLines());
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

    private Table<Judgement> columns() {
        Table<Judgement> table = new Table<>(urgentFirst)
                .varying("input", Judgement::source)
                .text("benchmark", judgement -> judgement.key().shortName())
                .text("params", judgement -> params.of(judgement.key()))
                .text("binding", judgement -> judgement.key().binding())
                .text("pair", judgement -> judgement.key().pair().label());
        return RowColumns.withThreads(table, Judgement::key)
                .varying("jdk", judgement -> judgement.key().jdk())
                .varying("device", judgement -> judgement.row().device())
                .text("limit", CheckOutput::limit)
                .right("value", CheckOutput::value)
                .text("result", judgement -> judgement.result().name())
                .text("note", Judgement::note);
    }

    private static String limit(Judgement judgement) {
        return judgement.limit().option().substring("--".length());
    }

    /** With as many digits as it takes to tell a near miss from its bound. */
    private static String value(Judgement judgement) {
        if (Double.isNaN(judgement.value())) {
            return "";
        }
        int digits = 4;
        while (judgement.result() == Result.MISSED
                && digits < 13
                && NumberText.significant(judgement.value(), digits)
                        .equals(NumberText.significant(judgement.limit().bound(), digits))) {
            digits++;
        }
        return NumberText.significant(judgement.value(), digits) + " "
                + judgement.limit().unit();
    }
}
