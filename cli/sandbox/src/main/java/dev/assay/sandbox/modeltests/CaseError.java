package dev.assay.sandbox.modeltests;

import dev.assay.core.Finding;
import java.util.List;

/** Stops a case that cannot be run as it is written. */
final class CaseError extends RuntimeException {
    private final List<Finding> findings;

    CaseError(List<Finding> findings) {
        super(findings.toString());
        this.findings = findings;
    }

    CaseError(String file, int line, String message) {
        this(List.of(Finding.error(file, line, message)));
    }

    List<Finding> findings() {
        return findings;
    }
}
