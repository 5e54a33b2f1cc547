package dev.verbsbench.results.internal.output;

import dev.verbsbench.results.internal.model.Run;
import dev.verbsbench.results.internal.table.Text;
import java.util.List;

/** A run's findings, scores and overheads, for people. */
public final class RunTables {
    private RunTables() {}

    /** What a run ends on. */
    public static String brief(Run run) {
        String scores = SummaryOutput.brief(run).compactTable();
        String overhead = new OverheadOutput(run).table();
        String place = overhead.isEmpty() ? Notes.place(run.rows()) : "";
        return Text.join(
                "\n",
                new FindingsText(run).plain(),
                (place.isEmpty() ? "" : Text.wrapped(List.of(place))) + scores,
                overhead);
    }

    public static String table(Run run, boolean allScores) {
        return Text.join(
                "\n", new FindingsText(run).plain(), scores(run, allScores).table(), new OverheadOutput(run).table());
    }

    public static String markdown(Run run, boolean allScores) {
        return Text.join(
                "\n",
                new FindingsText(run).markdown(),
                scores(run, allScores).markdown(),
                new OverheadOutput(run).markdown());
    }

    private static SummaryOutput scores(Run run, boolean all) {
        return all ? new SummaryOutput(run) : SummaryOutput.brief(run);
    }
}
