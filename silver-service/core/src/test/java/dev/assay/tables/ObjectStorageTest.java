package dev.assay.tables;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.api.registry.Model;
import dev.assay.core.Cancellation;
import dev.assay.core.TableName;
import dev.assay.core.Zone;
import dev.assay.maintenance.Cleanup;
import dev.assay.silver.Order;
import dev.assay.silver.TestLake;
import dev.assay.storage.LocalFiles;
import dev.assay.storage.Seaweed;
import dev.assay.storage.Storage;
import dev.assay.storage.StoredFile;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The tables on a real S3 server. */
class ObjectStorageTest {
    private static final TableName SILVER = TableName.parse("silver.t_v1");
    private static final String ID = "name: id, logicalType: integer, primaryKey: true";

    @TempDir
    Path folder;

    private Storage storage;
    private TestLake lake;

    private void open(String cacheSize) {
        Map<String, String> variables = Seaweed.shared().asAdmin();
        variables.put("ASSAY_S3_CACHE_SIZE", cacheSize);
        storage = Seaweed.open(variables, folder);
        lake = new TestLake(folder, storage);
    }

    @AfterEach
    void emptyTheBuckets() {
        if (storage != null) {
            Stream.of(Zone.values()).map(storage::root).forEach(storage::deleteFolder);
            storage.close();
        }
    }

    private List<String> storedData(String table) {
        return storage.list(lake.lake.get(TableName.parse(table)).metadata().location() + "/data").stream()
                .map(StoredFile::location)
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "1GB"})
    void bronzeToGoldWithUpdatesPartitionsAndTimeTravel(String cacheSize) throws SQLException {
        open(cacheSize);
        lake.contract(
                "1.0.0",
                List.of("maxRejectedPercent: 100", "history: true", "partitionBy: day"),
                ID,
                "name: day, logicalType: date",
                "name: n, logicalType: integer");
        Model daily = lake.model(
                "gold.m",
                "SELECT day, sum(n)::BIGINT AS total FROM silver.t_v1 GROUP BY day",
                "materialized: incremental, partitionBy: day",
                "day: date, total: long");
        lake.load("id,day,n\n1,2026-05-01,1\n2,2026-05-01,2\n3,2026-05-02,4\nx,,\n");
        lake.build(daily);
        lake.load("id,day,n\n2,2026-05-03,8\n");

        assertThat(lake.build(daily).recomputed().partitions()).containsExactly("day=2026-05-01", "day=2026-05-03");
        assertThat(lake.rows("FROM gold.m ORDER BY day"))
                .containsExactly("2026-05-01|1", "2026-05-02|4", "2026-05-03|8");
        assertThat(lake.rows("SELECT id FROM quarantine.t_v1")).containsExactly("x");
        TableVersion silver = lake.lake.get(SILVER);
        assertThat(lake.engine.countBatches(new TableHistory(silver).version(1).files(), 1, 1, new Cancellation()))
                .isEqualTo(3);
        assertThat(deletedPath(silver.files().positionDeletes().get(0)))
                .startsWith("s3://assay-dev-us-east-1-silver/t_v1/data/")
                .isIn(silver.files().data());
        assertThat(storage.idleCopies().isEmpty()).isEqualTo(cacheSize.equals("0"));
    }

    private String deletedPath(String deletes) throws SQLException {
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                PreparedStatement select = duck.prepareStatement("SELECT file_path FROM read_parquet(?)")) {
            select.setString(1, storage.readable(deletes, folder).toString());
            try (ResultSet rows = select.executeQuery()) {
                assertThat(rows.next()).isTrue();
                return rows.getString(1);
            }
        }
    }

    @Test
    void aCrashsFilesAreSweptAndAPurgeLeavesNone() {
        open("1GB");
        lake.lenient(ID).load("id\n1\n");
        lake.catalog.atNextCommit("silver.t_v1", commit -> {
            throw new IllegalStateException("crash");
        });
        assertThatThrownBy(() -> lake.load("id\n2\n")).hasMessage("crash");
        assertThat(storedData("silver.t_v1")).hasSize(2);

        lake.silver().tidy(lake.major, Cleanup.before(Instant.EPOCH), Order.plain("maintain"));
        assertThat(storedData("silver.t_v1"))
                .isEqualTo(lake.lake.get(SILVER).files().data());
        assertThat(lake.rows("SELECT id FROM silver.t_v1")).containsExactly("1");

        lake.lake.purge(SILVER);
        assertThat(storage.list(storage.root(Zone.SILVER) + "/t_v1")).isEmpty();
    }

    @Test
    void anErasureAndAPurgeReachTheCacheOfAnotherProcess() {
        open("1GB");
        lake.lenient(ID, "name: who, logicalType: string, customProperties: {subject: customer}");
        lake.load("id,who\n1,Ada\n2,Bo\n");
        List<String> withAda = lake.lake.get(SILVER).files().data();
        try (Storage other = Seaweed.open(Seaweed.shared().asAdmin(), folder)) {
            StaleCopies stale = new Lake(lake.catalog, other).staleCopies();
            Path copy;
            try (LocalFiles query = other.localFiles()) {
                copy = Path.of(query.fetch(withAda, new Cancellation()).get(0));
            }
            stale.drop();
            assertThat(copy).exists();

            lake.erase("Ada");
            assertThat(storedData("silver.t_v1")).hasSize(1).doesNotContainAnyElementsOf(withAda);
            assertThat(storage.idleCopies()).doesNotContainAnyElementsOf(withAda);
            try (LocalFiles query = other.localFiles()) {
                query.fetch(storedData("silver.t_v1"), new Cancellation());
            }
            stale.drop();
            assertThat(copy).doesNotExist();
            assertThat(other.idleCopies()).isEqualTo(storedData("silver.t_v1"));

            lake.lake.purge(SILVER);
            stale.drop();
            assertThat(other.idleCopies()).isEmpty();
        }
    }
}
