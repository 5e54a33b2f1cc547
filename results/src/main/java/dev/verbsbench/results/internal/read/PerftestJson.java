package dev.verbsbench.results.internal.read;

import dev.verbsbench.results.internal.model.Row;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads perftest's {@code --out_json}. No JSON parser can: version 4.5 quotes neither names nor values. */
final class PerftestJson {
    static final String MARK = "test_info";

    private static final Pattern FIELD =
            Pattern.compile("(?<![\\w. ]) *+([\\w. ]++)\"?\\s*+:\\s*+\"? *+([^\\s\",{}]++)");
    private static final Map<String, String> COLUMNS = Map.of(
            "MsgSize", "#bytes",
            "sl", "#sl",
            "n_iterations", "#iterations",
            "MsgRate", PerftestRow.RATE,
            "percentile_99", "99% percentile[usec]",
            "percentile_99.9", "99.9% percentile[usec]",
            "CPU_util", "CPU_Util[%]");

    private PerftestJson() {}

    static List<Row> read(TextLines lines) {
        List<Row> rows = new ArrayList<>();
        List<TextLine> object = new ArrayList<>();
        long depth = 0;
        for (TextLine line : lines.unread()) {
            if (depth > 0 || line.text().startsWith("{")) {
                object.add(line);
                depth += line.text().replace("}", "").length()
                        - line.text().replace("{", "").length();
            }
            if (depth <= 0 && !object.isEmpty()) {
                String text = object.stream().map(TextLine::text).collect(Collectors.joining("\n"));
                Location location = object.getFirst().location();
                if (text.contains(MARK)) {
                    object.forEach(each -> lines.take(each.location(), () -> {}));
                    lines.take(location, () -> rows.add(row(text, location)));
                }
                object.clear();
                depth = 0;
            }
        }
        return rows;
    }

    private static Row row(String text, Location location) {
        Map<String, String> fields = new HashMap<>();
        FIELD.matcher(text).results().forEach(field -> {
            if (fields.put(field.group(1).strip(), field.group(2)) != null) {
                throw location.refuse(Location.quote(field.group(1)) + " comes twice; keep one test in a JSON object");
            }
        });
        PerftestTitle title = PerftestTitle.parse(fields.getOrDefault("test", ""))
                .orElseThrow(() -> location.refuse("this JSON names no latency or bandwidth test of perftest's"));
        Map<String, Double> cells = new HashMap<>();
        fields.forEach((name, value) -> {
            boolean number = PerftestRow.NUMBER.matcher(value).matches();
            String plain = number ? new BigDecimal(value).stripTrailingZeros().toPlainString() : value;
            title.read(name.replace('_', ' ') + ": " + plain);
            String column = name.startsWith("t_") ? name + "[usec]" : name.replace('_', ' ');
            cells.put(COLUMNS.getOrDefault(name, column), number ? Double.parseDouble(value) : Double.NaN);
        });
        return new PerftestRow(cells, location).toRow(title, List.of());
    }
}
