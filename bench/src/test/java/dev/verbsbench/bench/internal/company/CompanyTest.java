package dev.verbsbench.bench.internal.company;

import static org.assertj.core.api.Assertions.assertThat;

import dev.verbsbench.fixtures.internal.Owner;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class CompanyTest {
    private final String device = "device of test " + ProcessHandle.current().pid();

    @Test
    void aRunIsAloneUntilAnotherPartyJoinsOnItsDevice() {
        try (Owner owner = new Owner()) {
            Company first = new Company(owner, device, "a");
            first.join();
            new Company(owner, device, "a").join();
            new Company(owner, "another " + device, "b").join();
            Company second = new Company(owner, device, "b");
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
