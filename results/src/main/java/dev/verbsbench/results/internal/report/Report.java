package dev.verbsbench.results.internal.report;

import dev.verbsbench.results.internal.compare.Comparison;
import dev.verbsbench.results.internal.history.History;
import dev.verbsbench.results.internal.model.Run;
import dev.verbsbench.results.internal.model.Trip;
import dev.verbsbench.results.internal.output.Notes;
import dev.verbsbench.results.internal.report.Page.Banner;
import dev.verbsbench.results.internal.report.Page.Section;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The HTML report: the answers first, then the evidence for them, then the circumstances. */
public final class Report {
    private Report() {}

    /** The page for one run, with its verdicts if it was compared with a baseline. */
    public static String html(Run run, Optional<Comparison> comparison) {
        return HtmlPage.render(page(run, comparison, Optional.empty()));
    }

    /** The page for the last run of a history, with all its runs in a section of their own. */
    public static String html(History history, Optional<Comparison> comparison) {
        return HtmlPage.render(page(history.runs().getLast(), comparison, Optional.of(history)));
    }

    private static Page page(Run run, Optional<Comparison> comparison, Optional<History> history) {
        List<Run> runs = history.map(History::runs).orElse(List.of(run));
        List<String> warnings = new ArrayList<>(Notes.failures(runs));
        comparison.ifPresent(judged -> warnings.addAll(judged.warnings()));
        Circumstances circumstances = new Circumstances(run, warnings);

        List<Banner> banners = new ArrayList<>(
                Circumstances.deviceBanners(Stream.concat(runs.stream(), comparison.map(Comparison::base).stream())
                        .toList()));
        comparison.map(ChangeSections::banner).ifPresent(banners::addFirst);
        Subject subject = Subject.of(run);
        MapSection map = new MapSection(subject);
        map.banner().ifPresent(banners::add);
        banners.addAll(circumstances.problemBanners());
        history.map(HistorySection::banner).ifPresent(banners::add);

        List<Section> sections = measurements(subject, comparison);
        sections.addFirst(map.section());
        history.map(HistorySection::of).ifPresent(sections::add);
        sections.add(circumstances.problems());
        sections.add(circumstances.environment());
        return new Page(
                run.label(),
                circumstances.summary(),
                banners,
                sections.stream().filter(Section::hasContent).toList());
    }

    private static List<Section> measurements(Subject subject, Optional<Comparison> comparison) {
        Section overhead = OverheadSection.of(subject);
        CurveSections curves = new CurveSections(subject);
        ScoreSections scores = new ScoreSections(subject);
        List<Section> sections = new ArrayList<>(List.of(overhead));
        comparison.ifPresent(judged -> sections.add(ChangeSections.againstBaseline(subject, judged)));
        sections.add(ChangeSections.againstBaselineJdk(subject));
        int answers = sections.size();
        sections.addAll(List.of(
                BandwidthSection.of(subject),
                curves.againstParameters(),
                InlineSection.of(subject),
                curves.percentiles(),
                scores.forks()));
        // Where nothing was paired with C and no section has the rows' own figures, the scores are the answer.
        boolean traffic = subject.rows().stream()
                .anyMatch(
                        row -> row.bandwidth().isPresent() || Trip.of(row.key()).isPresent());
        sections.add(overhead.hasContent() || traffic ? sections.size() : answers, scores.scores());
        return sections;
    }
}
