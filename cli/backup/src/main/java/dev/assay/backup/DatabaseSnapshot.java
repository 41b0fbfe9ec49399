package dev.assay.backup;

import dev.assay.api.privacy.ErasureList;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.stack.Administration;
import dev.assay.tables.CatalogEntry;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** The database at one moment. It says which files the lake had then, and pg_dump can read it as it was. */
final class DatabaseSnapshot implements AutoCloseable {
    private final Connection connection;

    /**
     * @param path in the landing zone, if it is not sealed
     * @param key the number of the key that it is sealed under
     */
    record Original(String path, String sha256, Optional<String> key) {}

    /** @param toDump whether it is to hold the copies of gold as they are: a snapshot does not outlast a TRUNCATE */
    static DatabaseSnapshot take(Administration postgres, boolean toDump) throws SQLException {
        Connection connection = postgres.connect(Administration.DATABASE);
        try {
            if (!Sql.isInUse(connection)) {
                throw new AssayException(
                        ErrorCode.SETTING_INVALID,
                        "No service has ever started on " + postgres.url() + ", so there is nothing to back up.");
            }
            List<String> copies = Sql.texts(
                    connection,
                    "SELECT format('%I.%I', schemaname, tablename) FROM pg_tables WHERE schemaname IN ('gold', 'platinum')");
            connection.setAutoCommit(false);
            connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
            // Neither statement begins the snapshot.
            Sql.run(connection, "SET LOCAL idle_in_transaction_session_timeout = 0");
            if (toDump && !copies.isEmpty()) {
                Sql.run(connection, "LOCK TABLE " + String.join(", ", copies) + " IN ACCESS SHARE MODE");
            }
            return new DatabaseSnapshot(connection);
        } catch (SQLException | RuntimeException e) {
            connection.close();
            throw e;
        }
    }

    private DatabaseSnapshot(Connection connection) {
        this.connection = connection;
    }

    Instant time() throws SQLException {
        return Sql.list(connection, "SELECT now()", row -> row.getTimestamp(1).toInstant())
                .get(0)
                .truncatedTo(ChronoUnit.SECONDS);
    }

    int majorVersion() throws SQLException {
        return connection.getMetaData().getDatabaseMajorVersion();
    }

    String installation() throws SQLException {
        return Sql.texts(connection, ErasureList.INSTALLATION_SQL).get(0);
    }

    String timeline() throws SQLException {
        return Sql.texts(connection, "SELECT coalesce(obj_description('catalog'::regnamespace, 'pg_namespace'), '')")
                .get(0);
    }

    static void beginTimeline(Connection restored) throws SQLException {
        Sql.run(restored, "COMMENT ON SCHEMA catalog IS 'Restored as " + UUID.randomUUID() + "'");
    }

    List<CatalogEntry> catalog() throws SQLException {
        return CatalogEntry.all(connection);
    }

    List<Original> originals() throws SQLException {
        return Sql.list(
                connection,
                """
                SELECT DISTINCT file ->> 'path', file ->> 'sha256', k.key_id::text
                FROM assay_ingest.batches b CROSS JOIN json_array_elements(b.files) file
                LEFT JOIN assay_ingest.keys k ON k.owner = 'file ' || (file ->> 'path')
                """,
                row -> new Original(row.getString(1), row.getString(2), Optional.ofNullable(row.getString(3))));
    }

    ErasureList erasures() throws SQLException {
        return new ErasureList(
                installation(),
                // A home of 0.1.0 may be backed up before it is upgraded.
                Sql.hasTable(connection, "assay_ingest.erasures")
                        ? Sql.list(
                                connection,
                                "SELECT kind, subjects FROM assay_ingest.erasures ORDER BY subjects",
                                row -> new ErasureList.Erased(row.getString(1), List.of((String[])
                                        row.getArray(2).getArray())))
                        : List.of());
    }

    List<String> roles() throws SQLException {
        return Sql.texts(connection, """
                WITH d AS MATERIALIZED (
                    SELECT s.* FROM pg_shdepend s JOIN pg_database b ON b.oid = s.dbid AND b.datname = current_database())
                SELECT DISTINCT r.rolname FROM d JOIN pg_roles r ON r.oid = d.refobjid
                CROSS JOIN pg_identify_object(d.classid, d.objid, 0) o
                WHERE coalesce(o.schema, o.name, '') NOT IN ('catalog', 'access')
                ORDER BY 1
                """);
    }

    List<String> masterKeys() throws SQLException {
        return Sql.texts(
                connection, "SELECT DISTINCT master FROM assay_ingest.keys WHERE master IS NOT NULL ORDER BY 1");
    }

    /** The owner of any other key is a label, which has a space. */
    boolean hasPeople() throws SQLException {
        return Sql.any(connection, "SELECT FROM assay_ingest.keys WHERE wrapped IS NOT NULL AND owner NOT LIKE '% %'");
    }

    String export() throws SQLException {
        return Sql.texts(connection, "SELECT pg_export_snapshot()").get(0);
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
