package dev.assay.tables;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.TableName;
import dev.assay.core.Zone;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A row of the catalog, of production or of an environment.
 *
 * @param catalog {@code assay}, and for an environment a colon and its name
 */
public record CatalogEntry(String catalog, TableName table, String metadataFile) {
    private static final Pattern FROM_TABLES_FOLDER = Pattern.compile("(?s).*/([^/]+/(?:data|metadata)/.*)");

    public static List<CatalogEntry> all(Connection database) throws SQLException {
        return PostgresCatalog.select(
                database,
                row -> new CatalogEntry(row.getString(1), TableName.parse(row.getString(2)), row.getString(3)),
                "SELECT catalog_name, table_namespace || '.' || table_name, metadata_location FROM catalog.iceberg_tables ORDER BY 1, 2");
    }

    /** For a catalog that no service is using. */
    public void save(Connection database) throws SQLException {
        PostgresCatalog.changes(
                database,
                "UPDATE catalog.iceberg_tables SET metadata_location = ?, previous_metadata_location = NULL"
                        + PostgresCatalog.ONE_TABLE,
                metadataFile,
                catalog,
                table.layer().label(),
                table.name());
    }

    /** Of one of the table's files. Only the end of the location counts, so it does not matter which lake it names. */
    public LakePath pathOf(String location) {
        Matcher end = FROM_TABLES_FOLDER.matcher(location);
        if (!end.matches()) {
            throw new AssayException(
                    ErrorCode.TABLE_DAMAGED,
                    table + " names " + location + ", which is not where Assay keeps a table's files.");
        }
        int colon = catalog.indexOf(':');
        String environment = colon < 0 ? "" : Lake.ENVIRONMENTS.substring(1) + catalog.substring(colon + 1) + "/";
        return new LakePath(Zone.of(table.layer()), environment + end.group(1));
    }

    CatalogEntry of(JointCommit.Prepared follower) {
        return new CatalogEntry(catalog, follower.table(), follower.metadataFile());
    }
}
