package dev.verbsbench.bench.tools.raweth;

import static org.assertj.core.api.Assertions.assertThat;

import dev.verbsbench.bindings.Access;
import dev.verbsbench.fixtures.Adapter;
import dev.verbsbench.fixtures.Owner;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class RawEthQueuesTest {
    @ParameterizedTest
    @CsvSource({"'', true", "--disable_pcie_relaxed, false"})
    void orderingIsRelaxedUnlessThatIsDisabled(String option, boolean relaxed) {
        RawEthOptions flags = CommandLine.populateCommand(
                new RawEthOptions(), ("--server --promiscuous -d builtin -r 4 " + option).split(" "));
        try (Owner owner = new Owner()) {
            Adapter adapter = owner.own(Adapter.openEthernet(flags.choice()));
            RawEthQueues queues = new RawEthQueues(owner, adapter, flags, flags.validate());

            assertThat(queues.region.has(Access.RELAXED_ORDERING)).isEqualTo(relaxed);
        }
    }
}
