package dev.verbsbench.results.internal.read;

import dev.verbsbench.results.internal.model.Mode;
import dev.verbsbench.results.internal.model.RowKey;
import dev.verbsbench.results.internal.model.Units;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the table that ends JMH's console output, which is also what {@code -rf text} writes. */
final class JmhTable {
    static final String HEADING =
            "(?i:benchmark\\s++(?:\\([^()\\s]++\\)\\s++)*+(mode)\\s++(?:cnt|samples)\\s++(?:score|mean)\\s)";

    private static final Pattern HEADER = Pattern.compile(HEADING);
    private static final Pattern PARAM = Pattern.compile("\\(([^()\\s]++)\\)");
    private static final Pattern WORD = Pattern.compile("\\S+");
    private static final Pattern FIGURES =
            Pattern.compile("(?:(\\d{1,18}) )?(" + ScoreLine.SCORE + ")(?: (?:" + ScoreLine.PLUS_MINUS
                    + " ?)?(?:\\d{1,30}[.,]\\d{1,30}|NaN))? (?!NaN$)([\\p{L}\\p{So}#%-]\\S*+(?: \\p{L}\\S*+){0,3})");

    final List<ScoreLine> rows = new ArrayList<>();

    /** The header's titles. Their ends count, because JMH aligns every column but the first to the right. */
    private final List<MatchResult> titles;

    private final int modeEnd;

    /** Without a header line, it takes only rows that have no parameters. */
    JmhTable(String header) {
        Matcher mode = HEADER.matcher(header);
        this.modeEnd = mode.lookingAt() ? mode.end(1) : 0;
        this.titles = PARAM.matcher(header.substring(0, modeEnd)).results().toList();
    }

    boolean hasHeader() {
        return modeEnd > 0;
    }

    void accept(TextLine input, TextLines lines) {
        List<MatchResult> words = WORD.matcher(input.text()).results().toList();
        int mode = Math.min(words.size() - 3, hasHeader() ? words.size() : 1);
        while (mode > 0 && Mode.parse(words.get(mode).group()).isEmpty()) {
            mode--;
        }
        // Without a header to vouch for it, "took sample 5 times" must not pass for a row.
        if (mode > 0
                && (hasHeader() || ScoreLine.looksLikeBenchmark(words.getFirst().group()))) {
            List<MatchResult> names = words.subList(0, mode + 1);
            Matcher figures = FIGURES.matcher(input.words().split(" ", mode + 2)[mode + 1]);
            if (figures.matches()) {
                lines.take(input.location(), () -> rows.add(row(input.text(), names, figures, input.location())));
            }
        }
    }

    private ScoreLine row(String line, List<MatchResult> words, Matcher figures, Location location) {
        Mode mode = RowBuilder.mode(words.getLast().group(), location);
        RowKey key = new RowKey(words.getFirst().group(), mode, 0, params(line, words, location), "");
        long samples = figures.group(1) == null ? 0 : Long.parseLong(figures.group(1));
        ScoreLine row = ScoreLine.of(location, key, samples, figures.group(2), figures.group(3));
        if (row.label().isEmpty() && !Units.suits(row.unit(), key.mode())) {
            throw location.refuse(Location.quote(row.unit()) + " is not a unit of mode "
                    + key.mode().label() + "; the file is truncated or damaged");
        }
        return row;
    }

    /** Takes the words from the name to the mode. Values can hold spaces, so the columns decide while they are intact. */
    private Map<String, String> params(String line, List<MatchResult> words, Location location) {
        int count = titles.size();
        ReadLimits.checkParameters(count, location);
        // A console that garbles the middle dot in a name into two characters moves the rest of the line.
        boolean garbled = words.getFirst().group().chars().anyMatch(c -> c > Byte.MAX_VALUE);
        int shift = garbled ? words.getLast().end() - modeEnd : 0;
        List<Integer> ends = titles.stream().map(title -> title.end() + shift).toList();
        boolean aligned = words.getLast().end() == modeEnd + shift
                && count > 0
                && ends.getFirst() > words.getFirst().end()
                && ends.getLast() >= words.get(words.size() - 2).end()
                && ends.stream().allMatch(end -> line.charAt(end) == ' ');
        if (!aligned && words.size() != count + 2) {
            throw location.refuse("this row does not line up with a header of " + count
                    + " parameters; keep JMH's header line and spacing, or use its JSON");
        }
        Map<String, String> params = new HashMap<>();
        int start = words.getFirst().end();
        for (int i = 0; i < count; i++) {
            String value = aligned
                    ? line.substring(start, ends.get(i)).strip()
                    : words.get(i + 1).group();
            start = ends.get(i);
            if (!value.isEmpty() && !value.equals("N/A")) {
                params.put(titles.get(i).group(1), value);
            }
        }
        return params;
    }
}
