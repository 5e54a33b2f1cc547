package dev.verbsbench.results.internal.report;

import dev.verbsbench.results.internal.findings.Answer;
import dev.verbsbench.results.internal.table.Grid;
import dev.verbsbench.results.internal.table.Tone;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What page.mustache shows. Every string is plain text, which the template escapes. */
record Page(String title, @Nullable Banner gate, List<Fact> summary, List<Banner> banners, List<Section> sections) {

    /** A named value. */
    record Fact(String name, String value) {}

    /** A line above everything else, with a list beneath it; {@code section} is the id of the section that says more. */
    record Banner(
            Tone tone,
            String headline,
            String text,
            @Nullable String section,
            List<String> lines) {
        Banner(Tone tone, String headline, String text, @Nullable String section) {
            this(tone, headline, text, section, List.of());
        }
    }

    /** The facts about one thing, such as a host. */
    record Card(String heading, List<Fact> facts) {}

    /** One frame on the page, in which the reader picks among the charts. */
    record Figure(List<Chart> charts) {
        Figure {
            charts = charts.stream().filter(chart -> !chart.series().isEmpty()).toList();
        }
    }

    /** One question and its answer. */
    record Section(
            String id,
            String title,
            List<String> lead,
            List<Answer> answers,
            List<Figure> figures,
            List<Grid> tables,
            List<Card> cards) {

        Section {
            figures = figures.stream().filter(f -> !f.charts().isEmpty()).toList();
            tables = tables.stream().filter(t -> !t.rows().isEmpty()).toList();
            cards = cards.stream().filter(c -> !c.facts().isEmpty()).toList();
        }

        Section(String id, String title, List<String> lead, List<Figure> figures, List<Grid> tables) {
            this(id, title, lead, List.of(), figures, tables, List.of());
        }

        boolean hasContent() {
            return !(answers.isEmpty() && figures.isEmpty() && tables.isEmpty() && cards.isEmpty());
        }
    }
}
