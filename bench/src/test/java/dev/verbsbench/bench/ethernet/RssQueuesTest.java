package dev.verbsbench.bench.ethernet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.verbsbench.bindings.HashField;
import dev.verbsbench.bindings.RssCapabilities;
import dev.verbsbench.bindings.ToeplitzHash;
import dev.verbsbench.fixtures.Adapter;
import dev.verbsbench.fixtures.DeviceChoice;
import dev.verbsbench.fixtures.Owner;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RssQueuesTest {
    private static final Set<HashField> IPV4 = Set.of(HashField.SRC_IPV4, HashField.DST_IPV4);

    @ParameterizedTest
    @CsvSource({"1, 2048, 1", "8, 2048, 8", "3, 65536, 2048", "3, 128, 128", "3, 100, 64", "3000, 65536, 4096"})
    void aTableIsAPowerOfTwoWithinTheLimitThatHoldsEveryQueue(int queues, int limit, int size) {
        assertThat(RssQueues.tableSize(queues, limit)).isEqualTo(size);
    }

    @Test
    void whatADeviceLacksIsNamed() {
        Optional<RssCapabilities> small = Optional.of(new RssCapabilities(1 << 23, 128, IPV4));
        RssQueues.require("nic0", small, 128, IPV4);
        assertThatThrownBy(() -> RssQueues.require("nic0", small, 129, IPV4))
                .hasMessageContaining("at most 128 work queues");
        assertThatThrownBy(() -> RssQueues.require("nic0", small, 2, Set.of(HashField.SRC_IPV6)))
                .hasMessageContaining("nic0 cannot hash [SRC_IPV6]");
        assertThatThrownBy(() -> RssQueues.require("nic0", Optional.empty(), 2, IPV4))
                .hasMessageContaining("nic0 has no receive-side scaling");
    }

    @Test
    void moreReceivesThanACompletionQueueHoldsAreRefused() {
        try (Owner owner = new Owner()) {
            Adapter adapter = owner.own(Adapter.openEthernet(new DeviceChoice(DeviceChoice.BUILTIN, null, null)));
            assertThatThrownBy(() -> RssQueues.create(owner, adapter.domain(), 64, 32768, ToeplitzHash.of(IPV4)))
                    .hasMessageContaining("lower --rss or -r");
        }
    }
}
