package dev.verbsbench.bench.tools.acm;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.verbsbench.bench.fork.counters.FakeAcm;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class AcmCommandTest {
    @TempDir
    Path folder;

    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    private int acm(String... arguments) {
        out.getBuffer().setLength(0);
        return new CommandLine(new AcmCommand())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setOut(new PrintWriter(out, true))
                .setErr(new PrintWriter(err, true))
                .execute(arguments);
    }

    @Test
    void servicesAreRowsWithEveryDigitAndEveryCounter() throws IOException {
        Path socket = folder.resolve("a,b");
        try (FakeAcm _ = new FakeAcm(socket, FakeAcm.counting(() -> new long[] {1, 2, 3, 4, 5, 6, -1}));
                FakeAcm later = new FakeAcm(null, FakeAcm.counting(() -> new long[] {0, 0, 0, 0, 0, 0, 0, 88}))) {
            String tcp = "127.0.0.1:" + later.port();

            assertThat(acm("--socket=" + socket, "--tcp=" + tcp, "--format=csv"))
                    .isZero();
            assertThat(out.toString().lines())
                    .containsExactly(
                            "service,endpoint,error_count,resolve_count,no_data,addr_query_count,addr_cache_count,"
                                    + "route_query_count,route_cache_count,counter_8",
                            "\"" + socket + "\",total,1,2,3,4,5,6,18446744073709551615,",
                            tcp + ",total,0,0,0,0,0,0,0,88");

            assertThat(acm("--socket=" + socket, "--tcp=" + tcp, "--format=json"))
                    .isZero();
            JsonNode json = new ObjectMapper().readTree(out.toString());
            assertThat(json.at("/rows/0/route_cache_count").bigIntegerValue()).isEqualTo("18446744073709551615");
            assertThat(json.at("/rows/0/counter_8").isNull()).isTrue();
            assertThat(json.at("/rows/1/counter_8").asInt()).isEqualTo(88);
        }
    }

    @Test
    void aMissingServiceFailsAndTheOthersArePrinted() throws IOException {
        Path socket = folder.resolve("here");
        try (FakeAcm _ = new FakeAcm(socket, FakeAcm.counting(() -> new long[] {1, 22}))) {
            assertThat(acm("--socket=" + folder.resolve("gone"), "--socket=" + socket))
                    .isEqualTo(3);
        }
        assertThat(out.toString()).containsPattern("resolve_count +22\n");
        assertThat(err.toString()).contains("gone: cannot connect", "start ibacm");
    }
}
