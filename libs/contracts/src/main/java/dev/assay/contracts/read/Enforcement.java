package dev.assay.contracts.read;

import dev.assay.contracts.document.Findings;
import dev.assay.core.Finding.Severity;

/** The one list of what a contract may declare and Assay does not enforce. */
final class Enforcement {
    enum Gap {
        FOREIGN_RULE("rules in prose or for other engines are not run"),
        FOREIGN_KEY("only whole columns are checked, against whole columns of one dataset named as in customers.id"),
        SERVICE_LEVEL("of the service levels, only freshness and retention have an effect"),
        UNMEASURABLE("its element is not a date or timestamp column of this contract, so it is not monitored"),
        RETENTION_BY_COLUMN(
                "its element is not an unmasked date or timestamp column of this contract, so no row expires"),
        VALUE_RULE("values are not checked against it"),
        LIFECYCLE("a major is deprecated by publishing the next, and retired when its notice ends"),
        FOREIGN_SETTING("it is not one of Assay's settings");

        private final String reason;

        Gap(String reason) {
            this.reason = reason;
        }
    }

    private final Findings findings;

    Enforcement(Findings findings) {
        this.findings = findings;
    }

    void declared(Gap gap, int line, String what) {
        findings.add(Severity.NOT_ENFORCED, line, what + ": " + gap.reason + ".");
    }
}
