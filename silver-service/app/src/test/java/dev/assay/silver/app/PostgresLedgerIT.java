package dev.assay.silver.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.Page;
import dev.assay.api.batches.Rejection;
import dev.assay.api.batches.Verdict;
import dev.assay.core.Service;
import dev.assay.kit.database.TestDatabase;
import dev.assay.silver.VerdictLedger;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class PostgresLedgerIT extends VerdictLedgerSuite {
    @RegisterExtension
    static final TestDatabase DATABASE = new TestDatabase(Service.SILVER);

    private final PostgresLedger ledger = new PostgresLedger(DATABASE.jdbi());

    @Override
    VerdictLedger ledger() {
        return ledger;
    }

    @Test
    void pagesGoFromTheNewestAndNeitherSkipNorRepeatWhileVerdictsCome() {
        ledger.record(1, List.of(published(1, 1), published(1, 2), published(1, 3)));

        Page<Verdict> first = ledger.list("orders", List.of(), Long.MAX_VALUE, 2);
        ledger.record(2, List.of(published(1, 4), published(1, 1).withdrawnBy("revert")));
        Page<Verdict> second = ledger.list("orders", List.of(), Long.parseLong(first.next()), 2);

        assertThat(first.items()).map(Verdict::batchId).containsExactly(3L, 2L);
        assertThat(second.items()).map(Verdict::batchId).containsExactly(1L);
        assertThat(second.next()).isNull();
        assertThat(ledger.list("orders", List.of(1L), Long.MAX_VALUE, 9).items())
                .map(Verdict::status)
                .containsExactly(Verdict.Status.REVERTED);
    }

    @Test
    void eachMajorsNewestIsItsLastBatchsWheneverThatWasJudged() {
        ledger.record(1, List.of(published(1, 2), published(2, 1)));
        ledger.record(2, List.of(published(1, 1)));

        assertThat(ledger.newest()).containsExactlyInAnyOrder(published(1, 2), published(2, 1));
    }

    @Test
    void forgettingADatasetsExamplesKeepsTheCountsAndOtherDatasets() {
        Rejection quoting = new Rejection("email", "no address", 2, 5, "ada \"at\" home\\", List.of("a\"],", "bo"));
        Verdict other = verdict("orders_old", 1, 1, Verdict.Status.PUBLISHED, quoting);
        ledger.record(1, List.of(verdict("orders", 1, 1, Verdict.Status.PUBLISHED, quoting), other));

        ledger.forgetExamples("orders");

        assertThat(ledger.find("orders", 1, 1).orElseThrow().rejections())
                .containsExactly(new Rejection("email", "no address", 2, 5, null, List.of()));
        assertThat(ledger.find("orders_old", 1, 1)).contains(other);
    }

    @Test
    void aPurgedMajorLeavesOnlyTheProfilesThatALaterOneHasInherited() {
        ledger.record(1, List.of(published(1, 1), published(1, 2), verdict("orders", 2, 1, Verdict.Status.INHERITED)));
        ledger.saveProfile("orders", 1, 1, measured(100));
        ledger.saveProfile("orders", 1, 2, measured(200));

        ledger.forget("orders", 1);

        assertThat(ledger.accepted("orders", 1, 0)).isEmpty();
        assertThat(ledger.profiles("orders", 2, true, 10)).containsExactly(measured(100));
        assertThat(DATABASE.column("SELECT batch_id FROM profiles")).containsExactly("1");
    }
}
