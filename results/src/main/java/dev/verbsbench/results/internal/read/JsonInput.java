package dev.verbsbench.results.internal.read;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.Reader;
import org.apache.commons.io.function.IOFunction;
import org.jspecify.annotations.Nullable;

/** JSON read within the limits, one value at a time, so that a long array never has to fit in memory. */
final class JsonInput extends JsonParserDelegate {
    private static final ObjectMapper MAPPER = new ObjectMapper(JsonFactory.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
            // Older JMH breaks the line at a comma or bracket even inside a string.
            .enable(JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(ReadLimits.NESTING)
                    .maxDocumentLength(ReadLimits.JSON_BYTES)
                    .maxStringLength(ReadLimits.LINE_LENGTH)
                    .build())
            .build());

    private final Location file;
    private int tokensInValue;

    private JsonInput(Reader text, Location file) throws IOException {
        super(MAPPER.createParser(text));
        this.file = file;
    }

    /** Reads a whole document, and words Jackson's complaints for a user. */
    static <T> T read(Reader text, Location file, IOFunction<JsonInput, T> reading) throws IOException {
        try (JsonInput json = new JsonInput(text, file)) {
            try {
                json.nextToken();
                T result = reading.apply(json);
                if (json.nextToken() != null) {
                    throw json.location().refuse("more follows the end of the JSON; keep one document in a file");
                }
                return result;
            } catch (JsonProcessingException e) {
                throw file.at(json.currentLocation().getLineNr()).refuse(explain(e));
            }
        }
    }

    /** The value that starts at the current token. */
    JsonNode value() throws IOException {
        tokensInValue = 0;
        JsonNode value = MAPPER.readTree(this);
        if (value == null) {
            throw file.refuse("the file is empty");
        }
        return value;
    }

    Location location() {
        return file.at(currentTokenLocation().getLineNr());
    }

    @Override
    public @Nullable JsonToken nextToken() throws IOException {
        if (++tokensInValue > ReadLimits.TOKENS_PER_ROW) {
            throw location().refuse("one entry is past the limit of " + ReadLimits.TOKENS_PER_ROW + " JSON tokens");
        }
        return super.nextToken();
    }

    private static String explain(JsonProcessingException e) {
        if (e instanceof StreamConstraintsException) {
            return "past a limit: " + e.getOriginalMessage().replaceFirst(", from `.*", ")");
        }
        // What follows these words is advice to Jackson's callers, not to ours.
        String detail =
                e.getOriginalMessage().replaceFirst("(?s)( \\(for |: enable `| \\(start marker|: maybe a ).*", "");
        return detail.contains("end-of-input")
                ? "the JSON ends early; the file is truncated, so copy it or run the benchmark again"
                : "not valid JSON: " + detail;
    }
}
