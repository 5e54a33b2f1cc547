package dev.verbsbench.bindings;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GidTest {
    @ParameterizedTest
    @CsvSource({
        "192.0.2.7, true, false, ::ffff:192.0.2.7",
        "169.254.0.1, true, true, ::ffff:169.254.0.1",
        "fe80::1, false, true, fe80:0000:0000:0000:0000:0000:0000:0001",
        "2001:db8::2, false, false, 2001:0db8:0000:0000:0000:0000:0000:0002"
    })
    void anAddressIsClassifiedAndPrinted(String address, boolean ipv4, boolean linkLocal, String text)
            throws Exception {
        Gid gid = Gid.of(InetAddress.ofLiteral(address));
        assertThat(gid.isIpv4()).isEqualTo(ipv4);
        assertThat(gid.isLinkLocal()).isEqualTo(linkLocal);
        assertThat(gid).hasToString(text).isEqualTo(Gid.of(gid.toBytes()));
    }
}
