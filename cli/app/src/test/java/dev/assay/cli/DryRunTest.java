package dev.assay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class DryRunTest {
    @Test
    void everyCommandRunsToItsEndAndMakesNoHome() throws IOException {
        Path checkout = Path.of(System.getProperty("assay.root"));

        assertThat(DryRun.run(checkout))
                .isNotEmpty()
                .allSatisfy((command, status) ->
                        assertThat(status).as("%s", command).isLessThan(2));
        assertThat(checkout.resolve("examples/shop/no-home")).doesNotExist();
    }
}
