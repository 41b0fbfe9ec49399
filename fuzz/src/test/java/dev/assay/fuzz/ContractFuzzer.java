package dev.assay.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.contracts.diff.ContractDiff;
import dev.assay.contracts.export.ExportFormat;
import dev.assay.contracts.model.Contract;
import dev.assay.contracts.read.ContractReader;
import dev.assay.contracts.read.ContractReading;
import dev.assay.core.AssayException;
import dev.assay.core.Finding;

/** Any bytes are a contract or are refused with a reason, and a contract means the same once it is written out as ODCS. */
public final class ContractFuzzer {
    private ContractFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) {
        String text;
        try {
            text = ContractReader.decode(input);
        } catch (AssayException refusal) {
            assertThat(refusal.usersFault()).isNotBlank();
            return;
        }
        ContractReading reading = ContractReader.read("contracts/fuzzed.yaml", text);
        assertThat(reading.findings().stream().anyMatch(Finding::refuses))
                .isEqualTo(reading.contract().isEmpty());
        reading.contract().ifPresent(ContractFuzzer::export);
    }

    private static void export(Contract contract) {
        for (ExportFormat format : ExportFormat.values()) {
            assertThat(format.export(contract)).endsWith("\n");
        }
        Contract again = ContractReader.read("contracts/exported.yaml", ExportFormat.ODCS.export(contract))
                .orThrow();
        assertThat(ContractDiff.between(contract, again).changes()).isEmpty();
    }
}
