package dev.assay.contracts.read;

import dev.assay.contracts.model.Contract;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Finding;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * What came of reading a contract.
 *
 * @param contract empty if any finding is an error
 * @param findings in the order of the file
 */
public record ContractReading(Optional<Contract> contract, List<Finding> findings) {
    public Contract orThrow() {
        return contract.orElseThrow(() -> new AssayException(
                ErrorCode.CONTRACT_INVALID,
                findings.stream()
                        .filter(Finding::refuses)
                        .map(Finding::toString)
                        .collect(Collectors.joining("\n"))));
    }
}
