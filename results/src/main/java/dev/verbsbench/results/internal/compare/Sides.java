package dev.verbsbench.results.internal.compare;

import dev.verbsbench.results.BadInputException;
import dev.verbsbench.results.internal.model.Environment;
import dev.verbsbench.results.internal.model.Metric;
import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.model.RowKey;
import dev.verbsbench.results.internal.model.Run;
import dev.verbsbench.results.internal.stats.SharedForks;
import dev.verbsbench.results.internal.table.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;

/** Which rows each side of a comparison takes from its run. Both sides name a binding, or neither does. */
public record Sides(Side base, Side next) {
    public static final Sides ALL = new Sides(new Side("", ""), new Side("", ""));

    /** A JDK's label and a binding's name. An empty one restricts nothing. */
    public record Side(String jdk, String binding) {
        /** Such as {@code NAME on JDK 17}. */
        public String describe() {
            return Text.join(" on ", binding, jdk.isEmpty() ? "" : "JDK " + jdk);
        }

        /** Refuses a name that none of these rows has. */
        public void requireIn(String source, List<RowKey> keys) {
            List<String> jdks = keys.stream().map(RowKey::jdk).distinct().toList();
            if (!jdk.isEmpty() && !jdks.contains(jdk)) {
                throw new BadInputException(source + " has no rows of the JDK '" + jdk + "'; its JDKs are " + jdks);
            }
            List<String> bindings = keys.stream()
                    .filter(key -> admits(jdk, key.jdk()))
                    .map(RowKey::binding)
                    .filter(name -> !name.isEmpty())
                    .distinct()
                    .toList();
            if (!binding.isEmpty() && !bindings.contains(binding)) {
                String there = jdk.isEmpty() ? "" : " on JDK " + jdk;
                throw new BadInputException(source + " has no rows of the binding '" + binding + "'" + there
                        + (bindings.isEmpty()
                                ? "; no row has the parameter 'binding'"
                                : "; its bindings" + there + " are " + bindings));
            }
        }

        private boolean takes(RowKey key) {
            return admits(jdk, key.jdk()) && admits(binding, key.binding());
        }

        private boolean isUsersJar(Run run) {
            return run.environments().stream()
                    .anyMatch(each -> each.bindingJars().containsKey(binding));
        }

        Run select(Run run) {
            List<Row> rows = Metric.isTwin(binding) ? SharedForks.withTwinsFromAllForks(run.rows()) : run.rows();
            return new Run(
                    run.source(),
                    run.label(),
                    rows.stream().filter(row -> takes(row.key())).toList(),
                    run.environments(),
                    failedOnlyElsewhere(run) ? List.of() : run.failures());
        }

        private boolean failedOnlyElsewhere(Run run) {
            List<Environment> failed = run.environments().stream()
                    .filter(each -> !each.isComplete())
                    .toList();
            return !failed.isEmpty()
                    && failed.stream()
                            .allMatch(each -> each.status().equals("failed")
                                    && !each.failed().isEmpty()
                                    && each.failed().stream().noneMatch(this::mayConcern));
        }

        private boolean mayConcern(Environment.RowFacts entry) {
            return admits(jdk, entry.facts().getOrDefault("jdk", jdk))
                    && admits(binding, entry.params().getOrDefault(RowKey.BINDING, binding));
        }

        /** The key that this side's counterpart of a row would have. */
        RowKey counterpart(RowKey key) {
            return (binding.isEmpty() ? key : key.with(RowKey.BINDING, binding))
                    .withJdk(jdk.isEmpty() ? key.jdk() : jdk);
        }

        private static boolean admits(String wanted, String name) {
            return wanted.isEmpty() || wanted.equals(name);
        }
    }

    public Sides {
        if (base.binding().isEmpty() != next.binding().isEmpty()) {
            throw new BadInputException(
                    "name the binding of each side, as in --base-binding OLD --new-binding NEW, or of neither");
        }
    }

    public boolean namesBindings() {
        return !base.binding().isEmpty();
    }

    /** Refuses an empty name, as an unset shell variable gives, since it would select every row. */
    public static String requireName(String option, String name) {
        if (name.isBlank()) {
            throw new BadInputException(option + " has an empty name; give one, or leave it out");
        }
        return name;
    }

    /** More instructions count against a change of code. Another binding is judged on its time, unless both are users' jars. */
    boolean judgeInstructions(Run before, Run after) {
        return base.binding().equals(next.binding()) || (base.isUsersJar(before) && next.isUsersJar(after));
    }

    /** Takes the rows of a run that is both sides. A row that is judged against itself would always pass. */
    public void requireApartIn(String source, List<RowKey> keys) {
        if (!equals(ALL) && keys.stream().anyMatch(key -> base.takes(key) && next.takes(key))) {
            throw new BadInputException("both sides take the same rows of " + source
                    + "; name another binding or JDK for each side, or another run");
        }
    }

    static boolean isOneRun(Run before, Run after) {
        try {
            return Files.isSameFile(Path.of(before.source()), Path.of(after.source()));
        } catch (IOException | InvalidPathException _) {
            // The source of several inputs is no path.
            return before.source().equals(after.source());
        }
    }

    /** Refuses a name that its side's run does not have, and sides that share a row. */
    public void requireIn(Run before, Run after) {
        base.requireIn(before.source(), before.rows().stream().map(Row::key).toList());
        List<RowKey> keys = after.rows().stream().map(Row::key).toList();
        next.requireIn(after.source(), keys);
        if (isOneRun(before, after)) {
            requireApartIn(after.source(), keys);
        }
    }
}
