package dev.verbsbench.results.internal.read;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.commons.io.input.XmlStreamReader;

/** Opens a file as text: UTF-8, or what its byte order mark says. Despite its name, the library's reader needs no XML. */
public final class TextFile {
    private TextFile() {}

    public static BufferedReader open(Path file) throws IOException {
        return new BufferedReader(XmlStreamReader.builder().setPath(file).get());
    }
}
