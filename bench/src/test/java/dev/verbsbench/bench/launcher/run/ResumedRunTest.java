package dev.verbsbench.bench.launcher.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.verbsbench.bench.host.HostFacts;
import dev.verbsbench.results.BadInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResumedRunTest {
    private static final Path STORED = Path.of("src/test/resources/run-format-1");

    private Path folder;
    private ObjectNode now;

    @BeforeEach
    void describeARunOfThisHost(@TempDir Path temporary) throws IOException {
        folder = temporary;
        now = new ObjectMapper().readValue(STORED.resolve("environment.json").toFile(), ObjectNode.class);
        now.put("status", "interrupted")
                .put("tool", Build.tool())
                .put("plan", "one")
                .put("build", "ours");
        now.withObjectProperty("client").put("host", HostFacts.collect().get("host"));
        now.withObjectProperty("device").put("linkLayer", "Ethernet");
        new RecordedCommand(List.of("--label", "a b"), List.of("PostPoll"), List.of("-Xmx1g"), "")
                .writeTo(now.putObject(RecordedCommand.KEY));
    }

    private ObjectNode resume(ObjectNode then) throws IOException {
        Files.writeString(folder.resolve("environment.json"), then.toString());
        try (ResumedRun earlier = ResumedRun.open(folder)) {
            return earlier.continuedBy(now);
        }
    }

    @Test
    void theSameSettingGoesOn() throws IOException {
        assertThat(resume(now)).isEqualTo(now);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /client/host       | the host was 'other'
            /tool              | the release was 'other'
            /device/name       | the device's name was 'other' and is now 'builtin'
            /device/firmware   | the device's firmware was 'other'
            /device/gid        | the GID was 'other'
            /device/tclass     | the device's tclass was 'other'
            /client/kernel     | the client's kernel was 'other'
            /peer/host         | the peer's host was 'other'
            /peer/cpu          | the peer's cpu was 'other'
            /peer/kernel       | the peer's kernel was 'other'
            /peer/device.port  | the peer's device.port was 'other'
            /peer/device.rdmaCore | the peer's device.rdmaCore was 'other'
            /build             | the build of the jar was 'other' and is now 'ours'
            /jdks/1/vm         | the JDK was
            /plan              | another plan
            /command/directory | resume it from other
            /command           | earlier releases
            """)
    void anotherSettingIsRefusedAndTheFolderIsLeftAlone(String fact, String words) {
        ObjectNode then = now.deepCopy();
        JsonPointer place = JsonPointer.compile(fact);
        then.withObject(place.head()).put(place.last().getMatchingProperty(), "other");
        assertThatThrownBy(() -> resume(then))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(words);
        assertThat(folder.toFile().list()).containsExactly("environment.json");
        assertThat(folder.resolve("environment.json")).hasContent(then.toString());
    }

    @Test
    void aBuildIsKnownByWhatItsJarHolds() throws IOException {
        String first = build(0, "a", "one", "b", "two");
        assertThat(build(1_000_000_000_000L, "b", "two", "a", "one")).isEqualTo(first);
        assertThat(build(0, "a", "one", "b", "too")).isNotEqualTo(first);
        assertThat(build(0, "a", "one", "c", "two")).isNotEqualTo(first);
        assertThat(Build.of(folder)).isEmpty();
    }

    private String build(long time, String... namesAndTexts) throws IOException {
        Path jar = Files.createTempFile(folder, "build", ".jar");
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(jar))) {
            for (int i = 0; i < namesAndTexts.length; i += 2) {
                ZipEntry entry = new ZipEntry(namesAndTexts[i]);
                entry.setTime(time);
                zip.putNextEntry(entry);
                zip.write(namesAndTexts[i + 1].getBytes(UTF_8));
            }
        }
        return Build.of(jar).orElseThrow();
    }

    @Test
    void aFolderThatIsNoRunIsRefused() {
        assertThatThrownBy(() -> ResumedRun.open(folder).close()).hasMessageContaining("no run folder");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void storedRowsKeepTheirText() throws IOException {
        String json = Files.readString(STORED.resolve("results-25.0.3.json"));
        List<StoredRow> rows = StoredRow.split(json);
        assertThat(rows).isNotEmpty();
        assertThat(StoredRow.join(rows).strip()).isEqualTo(json.strip());
        assertThatThrownBy(() -> StoredRow.split(json.substring(0, json.lastIndexOf(']'))))
                .isInstanceOf(IOException.class);
    }
}
