package dev.assay.silver.app;

import dev.assay.silver.MemoryLedger;
import dev.assay.silver.VerdictLedger;

class MemoryLedgerTest extends VerdictLedgerSuite {
    private final MemoryLedger ledger = new MemoryLedger();

    @Override
    VerdictLedger ledger() {
        return ledger;
    }
}
