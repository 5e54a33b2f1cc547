package dev.verbsbench.bench.fork;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.jr.ob.JSON;
import com.fasterxml.jackson.jr.ob.JacksonJrExtension;
import com.fasterxml.jackson.jr.ob.api.ExtensionContext;
import com.fasterxml.jackson.jr.ob.api.ReaderWriterProvider;
import com.fasterxml.jackson.jr.ob.api.ValueWriter;
import com.fasterxml.jackson.jr.ob.impl.JSONWriter;
import dev.verbsbench.fixtures.FixtureException;
import dev.verbsbench.fixtures.Token;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Reads and writes a fork's settings and report. It uses jackson-jr, since databind would add 0.35 s to every fork's start. */
final class ForkFiles {
    private static final JSON RECORDS = JSON.builder()
            .enable(JSON.Feature.FAIL_ON_UNKNOWN_BEAN_PROPERTY)
            .disable(JSON.Feature.USE_IS_GETTERS)
            .register(new JacksonJrExtension() {
                @Override
                protected void register(ExtensionContext context) {
                    context.insertProvider(new TokenWriter());
                }
            })
            .build();

    private ForkFiles() {}

    static <T> T read(Path file, Class<T> type) {
        try {
            T value = RECORDS.beanFrom(type, file.toFile());
            if (value == null) {
                throw new FixtureException("cannot read " + file + ": it must hold a JSON object");
            }
            return value;
        } catch (JsonProcessingException e) {
            throw new FixtureException("cannot read " + file + ": " + e.getOriginalMessage());
        } catch (IOException e) {
            throw new FixtureException("cannot read " + file + ": " + e, e);
        }
    }

    static void write(Path file, Record value) {
        try {
            RECORDS.write(value, file.toFile());
        } catch (IOException e) {
            throw new FixtureException("cannot write " + file + ": " + e, e);
        }
    }

    /** A token has no getter, so that nothing else prints it. It is read through its constructor. */
    private static final class TokenWriter extends ReaderWriterProvider implements ValueWriter {
        @Override
        public @Nullable ValueWriter findValueWriter(JSONWriter context, Class<?> type) {
            return type == Token.class ? this : null;
        }

        @Override
        public void writeValue(JSONWriter context, JsonGenerator out, Object token) throws IOException {
            out.writeString(((Token) token).reveal());
        }

        @Override
        public Class<?> valueType() {
            return Token.class;
        }
    }
}
