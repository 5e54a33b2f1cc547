package dev.verbsbench.bench.launcher.run;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * One result in JMH's JSON. Its text is carried over as it is, so that no number is ever rounded again.
 *
 * @param fields what it says
 * @param text how it was written
 */
record StoredRow(JsonNode fields, String text) {
    static List<StoredRow> split(String json) throws IOException {
        List<StoredRow> rows = new ArrayList<>();
        try (JsonParser parser = new ObjectMapper().createParser(json.toCharArray())) {
            boolean isList = parser.nextToken() == JsonToken.START_ARRAY;
            while (isList && parser.nextToken() == JsonToken.START_OBJECT) {
                int start = (int) parser.currentTokenLocation().getCharOffset();
                JsonNode fields = parser.readValueAsTree();
                rows.add(new StoredRow(fields, json.substring(start, (int)
                        parser.currentLocation().getCharOffset())));
            }
            if (parser.currentToken() != JsonToken.END_ARRAY) {
                throw new IOException("it is no list of JMH results");
            }
        }
        return rows;
    }

    static String join(List<StoredRow> rows) {
        return rows.stream().map(row -> "    " + row.text()).collect(Collectors.joining(",\n", "[\n", "\n]\n"));
    }
}
