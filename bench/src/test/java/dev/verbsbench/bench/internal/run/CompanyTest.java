package dev.verbsbench.bench.internal.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.verbsbench.fixtures.internal.Owner;
import org.junit.jupiter.api.Test;

class CompanyTest {
    @Test
    void aRunIsAloneUntilAnotherUsesItsDevice() {
        String device = "device of test " + ProcessHandle.current().pid();
        try (Owner owner = new Owner()) {
            Company first = new Company(owner, device);
            assertThat(first.isPresent()).isFalse();
            assertThat(first.isPresent()).as("its own mark is no company").isFalse();
            assertThat(new Company(owner, "another " + device).isPresent()).isFalse();
            assertThat(new Company(owner, device).isPresent()).isTrue();
        }
    }
}
