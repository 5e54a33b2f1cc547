package dev.verbsbench.bench.olderjdk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.net.InetAddress;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The JDK's own methods are the reference. */
class NewerMethodsTest {
    @Test
    void arithmeticAgrees() {
        for (int x = -9; x <= 9; x++) {
            for (int y : new int[] {-4, 1, 3}) {
                assertThat(NewerMethods.ceilDiv(x, y)).isEqualTo(Math.ceilDiv(x, y));
                assertThat(NewerMethods.clamp(x, y, 5)).isEqualTo(Math.clamp(x, y, 5));
            }
        }
    }

    @Test
    void listsAgree() {
        List<Integer> list = List.of(1, 2, 3);
        assertThat(NewerMethods.getFirst(list)).isEqualTo(list.getFirst());
        assertThat(NewerMethods.getLast(list)).isEqualTo(list.getLast());
        assertThat(NewerMethods.reversed(list)).isEqualTo(list.reversed());
    }

    @ParameterizedTest
    @ValueSource(strings = {"192.0.2.1", "2001:db8::1", "[::1]", "::ffff:192.0.2.1"})
    void addressesAgree(String text) {
        assertThat(NewerMethods.ofLiteral(text)).isEqualTo(InetAddress.ofLiteral(text));
    }

    @Test
    void aNameIsNoAddress() {
        assertThatIllegalArgumentException().isThrownBy(() -> NewerMethods.ofLiteral("localhost"));
    }
}
