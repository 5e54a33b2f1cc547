package dev.verbsbench.bench.process;

import static org.assertj.core.api.Assertions.assertThat;

import dev.verbsbench.fixtures.Owner;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class DeviceContentionTest {
    private final String device = "device of test " + ProcessHandle.current().pid();

    @Test
    void aRunIsAloneUntilAnotherPartyJoinsOnItsDevice() {
        try (Owner owner = new Owner()) {
            DeviceContention first = new DeviceContention(owner, device, "a");
            first.join();
            new DeviceContention(owner, device, "a").join();
            new DeviceContention(owner, "another " + device, "b").join();
            DeviceContention second = new DeviceContention(owner, device, "b");
            assertThat(first.isPresent())
                    .as("its own ends, another device and one who waits")
                    .isFalse();
            assertThat(second.isPresent()).isTrue();
            second.join();
            List<String> warnings = new ArrayList<>();
            first.warnIfPresent(warnings::add);
            first.warnIfPresent(warnings::add);
            assertThat(warnings).singleElement().asString().contains("another run is using " + device);
        }
    }
}
