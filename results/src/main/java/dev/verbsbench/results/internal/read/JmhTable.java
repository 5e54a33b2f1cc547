package dev.verbsbench.results.internal.read;

import dev.verbsbench.results.internal.model.Mode;
import dev.verbsbench.results.internal.model.RowKey;
import dev.verbsbench.results.internal.model.Units;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Reads the table that ends JMH's console output, which is also what {@code -rf text} writes. */
final class JmhTable {
    private static final Pattern HEADER =
            Pattern.compile("(?i)\\s*+benchmark\\s(?:.*\\s)?(mode)\\s++(?:cnt|samples)\\s++(?:score|mean)\\s");
    private static final Pattern PARAM = Pattern.compile("\\(([^()\\s]++)\\)");
    private static final Pattern WORD = Pattern.compile("\\S+");
    private static final Pattern FIGURES =
            Pattern.compile("(?:(\\d{1,18}) )?(" + ConsoleScore.PATTERN + ")(?: (?:" + ConsoleScore.PLUS_MINUS
                    + " ?)?(?:\\d{1,30}[.,]\\d{1,30}|NaN))? (?!NaN$)([\\p{L}\\p{So}#%-]\\S*+(?: \\p{L}\\S*+){0,3})");

    /** Where the header's titles end, because JMH aligns every column but the first to the right. */
    private record Header(List<String> params, List<Integer> paramEnds, int modeEnd) {}

    private JmhTable() {}

    /** The rows of every table in the text; empty if there is no table. */
    static Optional<List<Printed>> read(Lines lines) {
        List<Printed> rows = new ArrayList<>();
        Header header = null;
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.console(i);
            Matcher title = HEADER.matcher(line);
            if (title.lookingAt()) {
                List<MatchResult> params = PARAM.matcher(line.substring(0, title.start(1)))
                        .results()
                        .toList();
                Limits.checkParameters(params.size(), lines.place(i));
                header = new Header(
                        params.stream().map(param -> param.group(1)).toList(),
                        params.stream().map(MatchResult::end).toList(),
                        title.end(1));
            } else if (header != null && !line.isBlank()) {
                Optional<Printed> row = row(line, header, lines.place(i));
                if (row.isEmpty() && isDamagedRow(line, lines.mayBeCut(i), rows)) {
                    throw lines.place(i)
                            .refuse(
                                    "cannot read " + Place.quote(line.strip())
                                            + " as a row of the table; the file is truncated, or the line was wrapped or edited");
                }
                if (row.isPresent()) {
                    Limits.checkRows(rows.size(), lines.place(i));
                    rows.add(row.get());
                }
            }
        }
        return header == null ? Optional.empty() : Optional.of(rows);
    }

    private static boolean isDamagedRow(String line, boolean mayBeCut, List<Printed> rows) {
        List<String> words =
                WORD.matcher(line).results().map(MatchResult::group).toList();
        if (words.isEmpty()) {
            return false;
        }
        boolean hasMode = IntStream.range(1, words.size() - 1)
                .anyMatch(i -> isMode(words.get(i))
                        && Character.isDigit(words.get(i + 1).charAt(0)));
        String previous = rows.isEmpty() ? "" : rows.getLast().key().benchmark();
        boolean likePrevious = words.getFirst().startsWith(previous.substring(0, previous.lastIndexOf('.') + 1));
        return hasMode
                || (Printed.looksLikeBenchmark(words.getFirst()) && (mayBeCut || likePrevious))
                || (mayBeCut && previous.startsWith(line.strip()));
    }

    private static boolean isMode(String word) {
        return Mode.parse(word).isPresent();
    }

    private static Optional<Printed> row(String line, Header header, Place place) {
        List<MatchResult> words = WORD.matcher(line).results().toList();
        int mode = words.size() - 3;
        while (mode > 0 && !isMode(words.get(mode).group())) {
            mode--;
        }
        if (mode < 1) {
            return Optional.empty();
        }
        Matcher figures = FIGURES.matcher(
                words.stream().skip(mode + 1L).map(MatchResult::group).collect(Collectors.joining(" ")));
        if (!figures.matches()) {
            return Optional.empty();
        }
        RowKey key = new RowKey(
                words.getFirst().group(),
                RowBuilder.mode(words.get(mode).group(), place),
                0,
                params(line, words.subList(0, mode + 1), header, place),
                "");
        long samples = figures.group(1) == null ? 0 : Long.parseLong(figures.group(1));
        Printed row = Printed.of(place, key, samples, Double.NaN, figures.group(3));
        if (row.label().isEmpty() && !Units.suits(row.unit(), key.mode())) {
            throw place.refuse(Place.quote(row.unit()) + " is not a unit of mode "
                    + key.mode().label() + "; the file is truncated or damaged");
        }
        return Optional.of(Printed.of(
                place, key, samples, ConsoleScore.parse(figures.group(2), row.label(), row.unit()), row.unit()));
    }

    /** Takes the words from the name to the mode. Values can hold spaces, so the columns decide while they are intact. */
    private static Map<String, String> params(String line, List<MatchResult> words, Header header, Place place) {
        int count = header.params().size();
        // A console that garbles the middle dot in a name into two characters moves the rest of the line.
        boolean garbled = words.getFirst().group().chars().anyMatch(c -> c > Byte.MAX_VALUE);
        int shift = garbled ? words.getLast().end() - header.modeEnd() : 0;
        List<Integer> ends = header.paramEnds().stream().map(end -> end + shift).toList();
        boolean aligned = words.getLast().end() == header.modeEnd() + shift
                && count > 0
                && ends.getFirst() > words.getFirst().end()
                && ends.getLast() >= words.get(words.size() - 2).end()
                && ends.stream().allMatch(end -> line.charAt(end) == ' ');
        if (!aligned && words.size() != count + 2) {
            throw place.refuse("this row does not line up with the header's " + count
                    + " parameters; keep JMH's spacing, or use its JSON");
        }
        Map<String, String> params = new HashMap<>();
        int start = words.getFirst().end();
        for (int i = 0; i < count; i++) {
            String value = aligned
                    ? line.substring(start, ends.get(i)).strip()
                    : words.get(i + 1).group();
            start = ends.get(i);
            if (!value.isEmpty() && !value.equals("N/A")) {
                params.put(header.params().get(i), value);
            }
        }
        return params;
    }
}
