package dev.assay.tables;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.core.Service;
import dev.assay.core.TableName;
import dev.assay.stack.DatabaseLogin;
import dev.assay.stack.TestPostgres;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.jdbc.JdbcClientPool;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PostgresCatalogIT {
    private static final TableName TABLE = TableName.parse("bronze.t");

    @Test
    void aCommitThatIsSentAgainIsNoConflict(@TempDir Path folder) {
        try (TestPostgres postgres = new TestPostgres(folder);
                JdbcClientPool pool = losingEveryFirstReply(postgres.login(Service.INGEST))) {
            Catalog catalog = new PostgresCatalog(pool, "assay");

            assertThat(catalog.move(new Catalog.Move(TABLE, null, "first"))).isTrue();
            assertThat(catalog.move(new Catalog.Move(TABLE, "first", "second"))).isTrue();
            assertThat(catalog.move(new Catalog.Move(TABLE, "first", "late"))).isFalse();
        }
    }

    @Test
    void aReleaseThatIsSentAgainIsRecordedOnce(@TempDir Path folder) {
        TableName model = TableName.parse("gold.m");
        try (TestPostgres postgres = new TestPostgres(folder);
                JdbcClientPool pool = losingEveryFirstReply(postgres.login(Service.GOLD))) {
            Catalog catalog = new PostgresCatalog(pool, "assay");

            var first = catalog.release("run", Instant.EPOCH, time -> creation(model));

            assertThat(catalog.release("late", Instant.EPOCH, time -> creation(model)))
                    .isEmpty();
            assertThat(catalog.releases(Long.MAX_VALUE, 10)).containsExactly(first.orElseThrow());
        }
    }

    private static List<Catalog.Move> creation(TableName table) {
        return List.of(new Catalog.Move(table, null, UUID.randomUUID().toString()));
    }

    private static JdbcClientPool losingEveryFirstReply(DatabaseLogin login) {
        return new JdbcClientPool(
                1, login.jdbcUrl(), Map.of("jdbc.user", login.user(), "jdbc.password", login.password())) {
            @Override
            public <R> R run(Action<R, Connection, SQLException> action) throws SQLException, InterruptedException {
                super.run(action);
                return super.run(action);
            }
        };
    }
}
