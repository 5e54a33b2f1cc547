package dev.verbsbench.bench.tools.pingpong;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.verbsbench.bindings.Gid;
import dev.verbsbench.fixtures.FixtureException;
import java.net.InetAddress;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class QueueAddressTest {
    @Test
    void theWireFormIsThatOfTheCProgram() {
        QueueAddress address = new QueueAddress(0xfffe, 0x11, 0xabcdef, new Gid(0xfe80L << 48, 0x8002c903000e0b72L));
        byte[] wire = "fffe:000011:abcdef:fe800000000000008002c903000e0b72\0".getBytes(ISO_8859_1);
        assertThat(address.encode()).isEqualTo(wire).hasSize(QueueAddress.BYTES);
        assertThat(QueueAddress.decode(wire)).isEqualTo(address);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "::",
                "::1",
                "1::",
                "fe80::2:c903:e:b72",
                "::ffff:192.0.2.1",
                "1:0:2:3:4:5:6:0",
                "1::2:0:0:3:4",
                "1:0:0:2::3",
                "10::10"
            })
    void gidsReadAsInetNtopPrintsThem(String text) throws Exception {
        assertThat(new QueueAddress(1, 2, 3, Gid.of(InetAddress.getByName(text))))
                .hasToString("LID 0x0001, QPN 0x000002, PSN 0x000003, GID " + text);
    }

    @Test
    void garbageIsShownWithoutItsControlCharacters() {
        assertThatThrownBy(() -> QueueAddress.decode("\033[2JGET /\r\n".getBytes(ISO_8859_1)))
                .isInstanceOf(FixtureException.class)
                .hasMessageContaining("'?[2JGET /??', which is no address");
    }
}
