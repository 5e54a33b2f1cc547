package dev.verbsbench.bench.fork;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.verbsbench.bench.peer.Peer;
import dev.verbsbench.fixtures.DeviceChoice;
import dev.verbsbench.fixtures.FixtureException;
import dev.verbsbench.fixtures.PathSettings;
import dev.verbsbench.fixtures.PeerAddress;
import dev.verbsbench.fixtures.Token;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ForkSettingsTest {
    @TempDir
    Path folder;

    @Test
    void everySettingReachesTheFork() {
        Peer peer = new Peer(new PeerAddress("::1", 18516), new Token("a \"secret\""), "run");
        DeviceChoice device = new DeviceChoice("mlx5_0", 2, 3, true, new PathSettings(512, 1, 106, 4, true));
        Vectors vectors = new Vectors(List.of(1, 2), List.of(3));
        ForkSettings settings = new ForkSettings(folder, device, peer, List.of(5, 4), vectors, true);

        ForkTask task = new ForkTask(List.of("jni"), 12.5, ForkTask.Counting.BINDING, new InjectedCost(0.25, 0, 0));
        settings.publish(true, task);

        assertThat(ForkFiles.read(settings.file(), ForkSettings.class))
                .usingRecursiveComparison()
                .isEqualTo(new ForkSettings(
                        folder, device, peer, List.of(5, 4), vectors, true, true, true, List.of(), task));
        assertThat(settings.report().warnings()).isEmpty();
    }

    @Test
    void aKeyThatIsLeftOutHasItsDefault() throws IOException {
        assertThat(read("{\"vectors\": {\"client\": []}}").vectors()).isEqualTo(Vectors.DEFAULT);
        assertThat(read("{}")).isEqualTo(ForkSettings.current());
        assertThat(read("{\"device\": {\"name\": \"builtin\"}}").device()).isEqualTo(DeviceChoice.builtin());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"{\"devise\": {}} | devise", "{\"device\": { | end-of-input", "null | JSON object", "[] | Array"})
    void aWrongFileIsRefusedByName(String text, String cause) {
        assertThatThrownBy(() -> read(text))
                .isInstanceOf(FixtureException.class)
                .hasMessageContainingAll("mine.json", cause);
    }

    @Test
    void aRealLinkIsFilledOnlyOnRequest() throws IOException {
        ForkSettings plain = ForkSettings.current();
        ForkSettings asked = read("{\"mayFillLink\": true}");

        assertThatThrownBy(() -> plain.requireMayFillLink("mlx5_0")).hasMessageContainingAll("mlx5_0", "mayFillLink");
        assertThatCode(() -> plain.requireMayFillLink(DeviceChoice.BUILTIN)).doesNotThrowAnyException();
        assertThatCode(() -> asked.requireMayFillLink("mlx5_0")).doesNotThrowAnyException();
    }

    private ForkSettings read(String text) throws IOException {
        return ForkFiles.read(Files.writeString(folder.resolve("mine.json"), text), ForkSettings.class);
    }
}
