package dev.verbsbench.bench.launcher.doctor;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import dev.verbsbench.bench.launcher.plan.PlannedRow;
import dev.verbsbench.bench.launcher.plan.Selection;
import dev.verbsbench.bench.launcher.plan.Suite;
import dev.verbsbench.bench.launcher.run.Build;
import dev.verbsbench.bindings.Verbs;
import dev.verbsbench.fixtures.DeviceChoice;
import dev.verbsbench.fixtures.PeerAddress;
import dev.verbsbench.fixtures.Token;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What doctor found on a host, as a table or as JSON. */
public final class DoctorReport {
    private static final int FORMAT_VERSION = 1;

    private final Host host;
    private final Attempt attempt;
    private final MemlockNeed need;
    private final List<DoctorFinding> findings;

    DoctorReport(Host host, DeviceChoice choice, Attempt attempt, MemlockNeed need) {
        this.host = host;
        this.attempt = attempt;
        this.need = need;
        this.findings = Diagnosis.of(host, choice, attempt, need);
    }

    /** Examines this host, and the peer if there is one, for a run of that suite. */
    public static DoctorReport of(DeviceChoice choice, @Nullable PeerAddress peer, Token token, Suite suite) {
        // Raw frames are sent only by name, but trying whether they fit sends none.
        List<PlannedRow> rows = Selection.everyRowOf(suite);
        PreflightRecorder recorder = new PreflightRecorder();
        Attempt attempt = recorder.attempt(choice, peer, token, rows);
        Host host = new HostSurvey(Path.of("/"), choice, recorder.controlAddress()).host(Verbs::system);
        return new DoctorReport(host, choice, attempt, MemlockNeed.of(suite, rows));
    }

    public boolean canRun() {
        return findings.stream().noneMatch(finding -> finding.level() == DoctorFinding.Level.ERROR);
    }

    public String table() {
        return Printout.of(host, attempt, findings, canRun());
    }

    public String json() {
        Map<String, Object> all = new LinkedHashMap<>();
        all.put("formatVersion", FORMAT_VERSION);
        all.put("tool", Build.tool());
        all.put("canRun", canRun());
        all.put("findings", findings);
        all.put("host", host);
        all.put("memlockNeeded", need);
        all.put("attempt", attempt);
        try {
            return new ObjectMapper()
                            .enable(
                                    SerializationFeature.INDENT_OUTPUT,
                                    SerializationFeature.WRITE_ENUMS_USING_TO_STRING)
                            .setVisibility(PropertyAccessor.IS_GETTER, Visibility.NONE)
                            .writeValueAsString(all)
                    + "\n";
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}
