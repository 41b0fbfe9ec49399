package dev.assay.ingest.app.landing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.core.Service;
import dev.assay.kit.database.TestDatabase;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class BatchLedgerIT {
    @RegisterExtension
    static final TestDatabase DATABASE = new TestDatabase(Service.INGEST);

    private static final int BATCHES = 1201;

    private final BatchLedger ledger = new BatchLedger(DATABASE.jdbi());

    @BeforeEach
    void landOneEachSecond() {
        DATABASE.jdbi().useHandle(handle -> handle.execute("""
                INSERT INTO batches (dataset, batch_id, idempotency_key, majors, landed_at, delivered_at, files)
                SELECT dataset, id, id, '{1}', to_timestamp(id), to_timestamp(id), '[]'
                FROM generate_series(1, ?) AS id, unnest(ARRAY['orders', 'clicks']) AS dataset
                """, BATCHES));
    }

    @Test
    void everyBatchIsReadOnceAndALaterPageOnlyWhenItIsReached() {
        List<Long> read = new ArrayList<>();

        ledger.all("orders").forEach(batch -> {
            if (read.isEmpty()) {
                DATABASE.jdbi().useHandle(handle -> handle.execute("DELETE FROM batches WHERE batch_id = 1"));
            }
            read.add(batch.batchId());
        });

        assertThat(read)
                .isEqualTo(Stream.iterate((long) BATCHES, id -> id > 1, id -> id - 1)
                        .toList());
    }

    @Test
    void theLastBatchBeforeATimeIsFound() {
        assertThat(ledger.landedThrough("orders", Instant.ofEpochSecond(700))).isEqualTo(699);
        assertThat(ledger.landedThrough("orders", Instant.EPOCH)).isZero();
    }
}
