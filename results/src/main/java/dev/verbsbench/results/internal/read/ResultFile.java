package dev.verbsbench.results.internal.read;

import dev.verbsbench.results.internal.model.Row;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * The content of one file that JMH wrote.
 *
 * @param failures the benchmarks that failed, which only a console log tells
 */
record ResultFile(List<Row> rows, List<String> failures) {
    static ResultFile read(Path path) {
        Place file = new Place(path.toString(), 0);
        try (BufferedReader text = TextFile.open(path)) {
            return new ResultFile(JmhJson.read(text, file), List.of());
        } catch (IOException e) {
            throw file.unreadable(e);
        }
    }
}
