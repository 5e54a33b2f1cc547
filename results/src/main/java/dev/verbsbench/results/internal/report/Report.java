package dev.verbsbench.results.internal.report;

import dev.verbsbench.results.internal.compare.Comparison;
import dev.verbsbench.results.internal.findings.Findings;
import dev.verbsbench.results.internal.history.History;
import dev.verbsbench.results.internal.model.Row;
import dev.verbsbench.results.internal.model.Run;
import dev.verbsbench.results.internal.output.Notes;
import dev.verbsbench.results.internal.report.Page.Banner;
import dev.verbsbench.results.internal.report.Page.Section;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The HTML report: the answers first, then the evidence for them, then the environment. */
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
        EnvironmentSections environment = new EnvironmentSections(run, warnings);

        List<Banner> banners = new ArrayList<>(EnvironmentSections.deviceBanners(
                Stream.concat(runs.stream(), comparison.map(Comparison::base).stream())
                        .toList()));

        ReportedRun report = ReportedRun.of(run);
        LinkMapSection map = new LinkMapSection(report);
        map.banner().ifPresent(banners::add);
        banners.addAll(environment.problemBanners());
        history.map(HistorySection::banner).ifPresent(banners::add);

        List<Section> sections = measurements(report);
        sections.addFirst(map.section());
        comparison.ifPresent(judged -> sections.addFirst(ChangeSections.againstBaseline(report, judged)));
        history.map(HistorySection::of).ifPresent(sections::add);
        sections.add(environment.problems());
        sections.add(environment.environment());
        return new Page(
                run.label(),
                comparison.map(ChangeSections::banner).orElse(null),
                environment.summary(),
                banners,
                sections.stream().filter(Section::hasContent).toList());
    }

    private static List<Section> measurements(ReportedRun report) {
        Findings findings = Findings.of(report.run(), report.costs());
        Section overhead = OverheadSection.of(report);
        CurveSections curves = new CurveSections(report);
        ScoreSections scores = new ScoreSections(report);
        List<Section> sections = new ArrayList<>(List.of(OverviewSection.of(report, findings), overhead));
        sections.add(ChangeSections.againstBaselineJdk(report));
        int answers = sections.size();
        sections.addAll(List.of(
                BandwidthSection.of(report),
                curves.againstParameters(),
                CrossoverSections.inline(report),
                CrossoverSections.registering(report),
                OverviewSection.sweeps(report, findings),
                curves.percentiles(),
                scores.forks()));
        // Where nothing was paired with C and no section has the rows' own figures, the scores are the answer.
        boolean traffic = report.rows().stream().anyMatch(Row::isLatencyOrBandwidth);
        sections.add(overhead.hasContent() || traffic ? sections.size() : answers, scores.scores());
        return sections;
    }
}
