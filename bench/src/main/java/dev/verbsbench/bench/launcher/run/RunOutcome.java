package dev.verbsbench.bench.launcher.run;

import dev.verbsbench.results.RunFolder;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * How a run ended.
 *
 * @param folder its run folder
 * @param measured whether any row finished
 * @param failures a line for each row that failed
 * @param notes lines about skipped rows and warnings
 * @param profilerText what the user's profilers said in words
 */
public record RunOutcome(
        Path folder, boolean measured, List<String> failures, List<String> notes, String profilerText) {
    /** Tables go to standard output, and the rest to standard error. */
    public void print(boolean allScores) {
        if (measured) {
            RunFolder results = RunFolder.open(folder);
            (allScores
                            ? Stream.of(profilerText, results.summaryTable(), results.overheadTable())
                            : Stream.of(profilerText, results.briefTable()))
                    .filter(text -> !text.isEmpty())
                    .forEach(text -> System.out.println("\n" + text.stripTrailing()));
            System.err.println();
        }
        notes.forEach(System.err::println);
        if (!failures.isEmpty()) {
            System.err.println("Failures: " + failures.size() + ". The first: " + failures.getFirst());
        }
        System.err.println(
                (measured ? "Results and report.html are in " : "Nothing was measured. The reasons are also in ")
                        + folder);
    }
}
