package dev.verbsbench.results.internal.findings;

import dev.verbsbench.results.internal.compare.CostVerdicts;
import dev.verbsbench.results.internal.model.Environment;
import dev.verbsbench.results.internal.model.Groups;
import dev.verbsbench.results.internal.model.Metric;
import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.model.RowKey;
import dev.verbsbench.results.internal.model.Run;
import dev.verbsbench.results.internal.stats.Costs;
import dev.verbsbench.results.internal.table.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a run folder's rows show.
 *
 * @param heading names the device, and says what it cannot show
 * @param sweeps all that the answers were chosen from
 */
public record Findings(String heading, List<Answer> answers, List<Sweep> sweeps) {
    private static final Findings NONE = new Findings("", List.of(), List.of());

    private static final String ON_A_NIC = "On a NIC, run";

    private static final List<Question> OF_SWEEPS =
            List.of(Question.INLINE, Question.COPY_OR_REGISTER, Question.BATCH, Question.SIGNALLING);

    /** Has none unless the rows are from run folders of one device: only those record what a parameter means, and where. */
    public static Findings of(Run run, Costs costs) {
        if (run.environments().isEmpty() || Groups.by(run.rows(), Row::device).size() != 1) {
            return NONE;
        }
        Environment environment = run.environments().getFirst();
        Commands commands = new Commands(run, environment);
        CostVerdicts verdicts = new CostVerdicts(costs);
        List<Answer> answers = new ArrayList<>();
        List<Sweep> sweeps = new ArrayList<>();
        if (!environment.isEmulated()) {
            BindingAnswers bindings = new BindingAnswers(run, environment, verdicts, commands);
            answers.addAll(bindings.cheapest());
            bindings.againstFirst().ifPresent(answers::add);
            sweeps.addAll(sweeps(run.rows(), verdicts));
        }
        boolean wholeSuite = environment
                .selection()
                .filter(asked -> asked.includes().isEmpty())
                .isPresent();
        for (Question question : OF_SWEEPS) {
            List<Sweep> own = sweeps.stream()
                    .filter(sweep -> sweep.question() == question)
                    .toList();
            Groups.by(own, sweep -> sweep.key().benchmark()).forEach(same -> answers.add(answer(same, commands)));
            if (own.isEmpty() && wholeSuite) {
                unmeasured(question, commands).ifPresent(answers::add);
            }
        }
        return answers.isEmpty() ? NONE : new Findings(heading(environment), answers, sweeps);
    }

    private static List<Sweep> sweeps(List<Row> rows, CostVerdicts verdicts) {
        List<Row> timed = rows.stream()
                .filter(row -> verdicts.costs().nanoseconds(row) > 0)
                .toList();
        return Stream.<List<? extends Sweep>>of(
                        SizeSweep.ofInline(timed, verdicts),
                        SizeSweep.ofRegistering(timed, verdicts),
                        GainSweep.of(Question.BATCH, timed, verdicts),
                        GainSweep.of(Question.SIGNALLING, timed, verdicts))
                .<Sweep>flatMap(List::stream)
                .toList();
    }

    private static String heading(Environment environment) {
        String caveat = environment.isEmulated()
                ? " (emulated: its times decide nothing, so measure on a NIC)"
                : " (software: it can rank bindings, but only a NIC can decide the rest)";
        return "Findings on device " + environment.deviceName() + (environment.isSoftware() ? caveat : "")
                + (environment.busy().isEmpty() ? "." : ". The machine was busy.");
    }

    /** Takes one benchmark's sweeps, and gives the statement that over half of them make, or else one's. C's count only where it is alone. */
    private static Answer answer(List<Sweep> all, Commands commands) {
        List<Sweep> java = all.stream()
                .filter(sweep -> !Metric.isWrittenInC(sweep.key().binding()))
                .toList();
        List<Sweep> counted = java.isEmpty() ? all : java;
        List<Sweep> agreeing = Groups.by(counted, Sweep::statement).stream()
                .max(Comparator.<List<Sweep>>comparingInt(List::size)
                        .thenComparing(same -> same.getFirst().lack() != Sweep.Lack.FORKS))
                .orElseThrow();
        Sweep sweep = agreeing.getFirst();
        RowKey key = sweep.key();
        String name = Text.join(
                " ",
                key.shortName(),
                key.paramsText(),
                key.binding(),
                commands.run().hasOneJdk() ? "" : "on JDK " + key.jdk());
        boolean majority = 2 * agreeing.size() > counted.size();
        String agreement =
                agreeing.size() < counted.size() ? agreeing.size() + " of " + counted.size() + " sweeps agree" : "";
        String statement = majority
                ? sweep.statement()
                : "The " + counted.size() + " sweeps differ, and the report has each. For " + name + ": "
                        + sweep.statement();
        String evidence = majority ? Text.join("; ", name + ": " + sweep.figures(), agreement) : sweep.figures();
        String advice = "";
        String command = "";
        if (commands.environment().isSoftware()) {
            advice = ON_A_NIC;
            command = commands.sweep(sweep.question());
        } else if (sweep.lack() == Sweep.Lack.FORKS) {
            advice = "More forks may decide";
            command = commands.moreForks(sweep.rows());
        } else if (sweep.lack() == Sweep.Lack.VALUES) {
            advice = "For more values";
            command = commands.sweep(sweep.question());
        } else if (sweep.lack() == Sweep.Lack.LARGER_VALUES) {
            advice = "For larger values";
            command = commands.largerValues(sweep);
        }
        return new Answer(sweep.question(), statement, evidence, command.isEmpty() ? "" : advice, command);
    }

    private static Optional<Answer> unmeasured(Question question, Commands commands) {
        return Optional.of(commands.sweep(question))
                .filter(command -> !command.isEmpty())
                .map(command -> new Answer(
                        question,
                        question.title() + ": not compared",
                        "",
                        commands.environment().isSoftware() ? ON_A_NIC : "",
                        command));
    }
}
