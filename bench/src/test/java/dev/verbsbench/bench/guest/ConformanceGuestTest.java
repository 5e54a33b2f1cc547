package dev.verbsbench.bench.guest;

import org.junit.jupiter.api.Test;

class ConformanceGuestTest extends GuestTestBase {
    /** The suite is in C. It names its own failures, and exits 0 without any. */
    @Test
    void softRocePassesTheSuiteThatTheBuiltInDevicePasses() {
        program("../../scripts/test-device --in-guest").exits(0);
    }
}
