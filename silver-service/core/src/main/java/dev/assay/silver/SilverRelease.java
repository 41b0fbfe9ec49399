package dev.assay.silver;

import dev.assay.tables.PendingRelease;
import java.util.List;

/** Changes to the tables of several majors, which readers see in one step or never. */
public final class SilverRelease {
    private final SilverTables tables;
    private final PendingRelease pending;
    private final PendingLedger ledger;
    private final List<LiveMajor> majors;
    private final Order order;

    SilverRelease(
            SilverTables tables, PendingRelease pending, PendingLedger ledger, List<LiveMajor> majors, Order order) {
        this.order = order;
        this.tables = tables;
        this.pending = pending;
        this.ledger = ledger;
        this.majors = majors;
    }

    /** They show what has been staged so far, to foreign keys and rules as well. */
    public SilverTables tables() {
        return tables;
    }

    /** The one to give its tables. */
    public Order order() {
        return order;
    }

    /** Takes back what has been staged for the major, with its verdicts. */
    public void discard(LiveMajor major) {
        major.tables().forEach(pending::discard);
        ledger.discard(major.silver());
    }

    public void discardAll() {
        majors.forEach(this::discard);
    }
}
