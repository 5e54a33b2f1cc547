package dev.verbsbench.bench.host;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class LockLimitTest {
    private static final String LIMITS = """
            Max open files            1024                 4096                 files
            Max locked memory         65536                unlimited            bytes
            """;
    private static final String FIRST_NAMESPACE = "0          0 4294967295";

    @Test
    void theSoftLimitCountsUnlessTheCapabilityIsARealOne() {
        assertThat(LockLimit.parse(LIMITS, "000001ffffffbfff", FIRST_NAMESPACE))
                .isEqualTo(new LockLimit(65536, LockLimit.UNLIMITED, false));
        assertThat(LockLimit.parse(LIMITS, "4000", FIRST_NAMESPACE).allowed()).isEqualTo(LockLimit.UNLIMITED);
        assertThat(LockLimit.parse(LIMITS, "4000", "0       1000          1").allowed())
                .isEqualTo(65536);
    }
}
