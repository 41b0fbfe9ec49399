package dev.assay.ingest.app.bronze;

import static dev.assay.kit.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.batches.Batch;
import dev.assay.api.batches.BronzeBatch;
import dev.assay.core.Cancellation;
import dev.assay.core.ErrorCode;
import dev.assay.core.Service;
import dev.assay.engine.EngineSettings;
import dev.assay.engine.duckdb.DuckDbEngine;
import dev.assay.ingest.app.landing.TestLanding;
import dev.assay.ingest.bronze.TestBronze;
import dev.assay.kit.database.TestDatabase;
import dev.assay.kit.registry.RegistryClient;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class AppendingIT {
    @RegisterExtension
    static final TestDatabase DATABASE = new TestDatabase(Service.INGEST);

    private TestLanding ingest;
    private TestBronze bronze;
    private Appending appending;

    @BeforeEach
    void open(@TempDir Path folder) {
        ingest = new TestLanding(DATABASE.jdbi(), folder);
        bronze = new TestBronze(folder.resolve("tables"));
        EngineSettings settings = bronze.settings.with(ingest.keys);
        RegistryClient registry = ingest.registry.client();
        appending = new Appending(
                bronze.lake,
                new DuckDbEngine(settings),
                settings,
                ingest.keys,
                ingest.ledger,
                ingest.originals,
                registry,
                new Sealings(registry));
    }

    @AfterEach
    void close() {
        ingest.close();
    }

    @Test
    void aCommitThatTheLedgerNeverHeardOfIsFoundAndNotRepeated() {
        Batch batch = land("orders", "id\na\nb\n");
        BronzeBatch first = append(batch).bronze();
        DATABASE.jdbi().useHandle(handle -> handle.execute("UPDATE batches SET bronze = NULL"));

        assertThat(append(batch).bronze()).isEqualTo(first);

        assertThat(bronze.rows("SELECT id FROM bronze.orders ORDER BY id")).containsExactly("a", "b");
        assertThat(ingest.ledger.notInBronze("orders")).isEmpty();
    }

    @Test
    void aFileThatCannotBeReadIsKeptAndHoldsUpNoLaterOne() {
        Batch unreadable = land("orders", "id,ID\n1,2\n");
        land("orders", "id\na\n");

        assertThat(appending.appendLanded("orders", new Cancellation())).containsExactly(unreadable);

        assertThat(bronze.rows("SELECT _batch_id, id FROM bronze.orders")).containsExactly("2|a");
        assertRefused(ErrorCode.FILE_UNREADABLE, () -> append(unreadable)).hasMessageContaining("The original is kept");
        assertThat(ingest.contents("orders", 1)).containsExactly("id,ID\n1,2\n");
    }

    @Test
    void markingAColumnAsPersonalSealsTheOriginalsThatAreStored() {
        append(land("orders", "id\nada\n"));
        land("orders", "id\nbo\n");
        ingest.registry.declare(
                "orders", "loadMode: append", "name: id, logicalType: string, customProperties: {subject: guest}");

        appending.prepare("orders", new Cancellation());

        assertThat(ingest.stored()).containsOnlyKeys("shop/1/orders/a.csv.sealed", "shop/2/orders/a.csv.sealed");
        assertThat(ingest.contents("orders", 1)).containsExactly("id\nada\n");
    }

    @Test
    void anOriginalWithSomeoneWhoWasErasedGoesOnceItIsInBronze() {
        String ada = ingest.keys
                .ownersOf("guest", List.of("ada"))
                .keySet()
                .iterator()
                .next();
        DATABASE.jdbi().useHandle(handle -> handle.execute("INSERT INTO keys (owner) VALUES (?)", ada));

        assertThat(append(land("guests", "id\nada\nbo\n")).bronze().rows()).isEqualTo(2);
        append(land("guests", "id\nbo\n"));

        assertThat(ingest.stored()).containsOnlyKeys("shop/2/guests/a.csv.sealed");
    }

    private Batch land(String dataset, String csv) {
        return ingest.ledger.get(dataset, ingest.land(dataset, ingest.upload("a.csv", csv)));
    }

    private Batch append(Batch batch) {
        return appending.append(batch, new Cancellation());
    }
}
