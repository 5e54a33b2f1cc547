package dev.verbsbench.bench.guest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.verbsbench.bench.launcher.doctor.DoctorReport;
import dev.verbsbench.bench.launcher.plan.Suite;
import dev.verbsbench.bindings.VerbsException;
import dev.verbsbench.fixtures.internal.Owner;
import dev.verbsbench.fixtures.internal.control.PeerAddress;
import dev.verbsbench.fixtures.internal.control.Token;
import dev.verbsbench.fixtures.internal.device.Adapter;
import dev.verbsbench.fixtures.internal.device.DeviceChoice;
import dev.verbsbench.fixtures.internal.link.Endpoint;
import dev.verbsbench.fixtures.internal.link.Shape;
import java.io.IOException;

/** The doctor, and the words of a failed completion, against a real kernel and provider. */
final class DoctorCheck {

    private DoctorCheck() {}

    static void run(PeerAddress server) throws IOException {
        DoctorReport report =
                DoctorReport.of(new DeviceChoice(null, null, null), server, Token.fromEnvironment(), Suite.QUICK);
        String table = report.table();
        GuestChecks.same("runs can be made\n" + table, report.canRun(), true);
        has(table, "rxe0 has its provider", "* GID 1  ::ffff:", "it is IPv4", "rxe0 has no completion timestamps");
        JsonNode json = new ObjectMapper().readTree(report.json());
        has(json.at("/attempt/roundTrip").asText(), "RC in RTS", "from GID 1 (::ffff:", "timeout 14");
        GuestChecks.same(
                "the peer's device", json.at("/attempt/peer/device.name").asText(), "rxe0");
        has(writeWithoutAccess(), "IBV_WC_REM_", "RC in ERR", "from GID 1 (::ffff:", "remote QP ", "retry_cnt 7");
    }

    private static String writeWithoutAccess() {
        try (Owner owner = new Owner()) {
            Adapter adapter = owner.own(Adapter.open(new DeviceChoice("rxe0", null, null)));
            Endpoint endpoint = Endpoint.selfConnected(owner, adapter, Shape.plain(1, 8));
            endpoint.oneSend().setWrite(0, 4096, 1);
            endpoint.postSends(1);
            endpoint.awaitSends(1);
            return "the write succeeded";
        } catch (VerbsException e) {
            return String.valueOf(e.getMessage());
        }
    }

    private static void has(String text, String... parts) {
        for (String part : parts) {
            GuestChecks.same("'" + part + "' in\n" + text, text.contains(part), true);
        }
    }
}
