package dev.assay.dbt.warehouse;

import static dev.assay.ingest.sources.postgres.PostgresSession.name;
import static dev.assay.ingest.sources.postgres.PostgresSession.text;

import dev.assay.api.query.TableColumn;
import dev.assay.api.sources.Place;
import dev.assay.core.Cancellation;
import dev.assay.dbt.manifest.DbtNode;
import dev.assay.dbt.translate.Adapter;
import dev.assay.engine.duckdb.ForeignTables;
import dev.assay.ingest.sources.postgres.PostgresSession;
import dev.assay.sources.Secrets;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.postgresql.copy.CopyOut;

/** Copies each table that is asked for to a file. */
final class PostgresWarehouse implements Warehouse {
    private final Place.Postgres place;
    private final Secrets secrets;
    private final ForeignTables duckDb;
    private final Path scratch;

    PostgresWarehouse(String url, Map<String, String> environment, ForeignTables duckDb, Path scratch)
            throws IOException {
        this.place = new Place.Postgres(
                url,
                null,
                environment.containsKey("PGPASSWORD") && !url.matches("(?s).*(//[^/]*:[^/]*@|password=).*")
                        ? "${PGPASSWORD}"
                        : null,
                null,
                null,
                null,
                null);
        this.secrets = new Secrets(environment);
        this.duckDb = duckDb;
        this.scratch = scratch;
        // So that a wrong URL is told before any work.
        PostgresSession.run(place, secrets, new Cancellation(), session -> true);
    }

    @Override
    public Optional<String> rowsOf(DbtNode node) throws IOException {
        String table = name(node.schema()) + "." + name(node.tableName());
        Path file = Files.createTempFile(scratch, "dbt-", ".csv");
        List<TableColumn> columns = PostgresSession.run(place, secrets, new Cancellation(), session -> {
            List<TableColumn> found = columns(session, table);
            if (!found.isEmpty()) {
                session.execute("SET LOCAL IntervalStyle = 'postgres'");
                String cells = found.stream()
                        .map(column ->
                                (column.type().equals("JSON") ? "to_json(%s)" : "%s").formatted(name(column.name())))
                        .collect(Collectors.joining(", "));
                // The first cell keeps a row of one NULL from being a blank line.
                save(session.copyOut("SELECT 1, " + cells + " FROM " + table, "csv"), file);
            }
            return found;
        });
        return columns.isEmpty() ? Optional.empty() : Optional.of(duckDb.csv(file, columns));
    }

    private static List<TableColumn> columns(PostgresSession session, String table) throws SQLException {
        List<TableColumn> columns = new ArrayList<>();
        try (ResultSet rows = session.select("""
                SELECT attname, format_type(atttypid, atttypmod) FROM pg_attribute
                WHERE attrelid = to_regclass(%s) AND attnum > 0 AND NOT attisdropped ORDER BY attnum
                """.formatted(text(table)))) {
            while (rows.next()) {
                String type = rows.getString(2);
                columns.add(new TableColumn(
                        rows.getString(1),
                        type.matches("numeric[^\\[]*") ? ForeignTables.ANY_DECIMAL : Adapter.POSTGRES.typeOf(type)));
            }
        }
        return columns;
    }

    private static void save(CopyOut rows, Path file) throws SQLException, IOException {
        try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file))) {
            for (byte[] row = rows.readFromCopy(); row != null; row = rows.readFromCopy()) {
                out.write(row);
            }
        }
    }
}
