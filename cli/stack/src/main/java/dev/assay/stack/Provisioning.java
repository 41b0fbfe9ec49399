package dev.assay.stack;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.Objects;
import org.postgresql.PGConnection;

/** Gives a PostgreSQL server what the services expect. Every step may be repeated. */
final class Provisioning {
    private static final String CLAIM = "Assay home ";

    private Provisioning() {}

    static void createDatabase(Connection server) throws SQLException {
        if (firstText(server, "SELECT datname FROM pg_database WHERE datname = 'assay'")
                .isEmpty()) {
            execute(server, "CREATE DATABASE assay TEMPLATE template0 ENCODING 'UTF8'");
        }
    }

    /** A second home would change the first one's passwords, and read a catalog of files that it doesn't have. */
    static void claim(Connection database, String homeId) throws SQLException {
        String claim = firstText(
                database, "SELECT shobj_description(oid, 'pg_database') FROM pg_database WHERE datname = 'assay'");
        if (!claim.startsWith(CLAIM)) {
            execute(
                    database,
                    "COMMENT ON DATABASE assay IS '"
                            + database.unwrap(PGConnection.class).escapeLiteral(CLAIM + homeId) + "'");
        } else if (!claim.equals(CLAIM + homeId)) {
            throw new AssayException(
                    ErrorCode.SETTING_INVALID,
                    "The database assay on the server in %s belongs to another home or deployment. Use that one, or another server."
                            .formatted(Addresses.POSTGRES_URL));
        }
    }

    static void createRolesAndSchemas(Connection database, Map<String, String> passwords)
            throws IOException, SQLException {
        database.setAutoCommit(false);
        try (InputStream script = Objects.requireNonNull(Provisioning.class.getResourceAsStream("provision.sql"))) {
            execute(database, new String(script.readAllBytes(), StandardCharsets.UTF_8));
        }
        for (Map.Entry<String, String> role : passwords.entrySet()) {
            // The driver sends a hash, so no password can reach the server's log.
            database.unwrap(PGConnection.class)
                    .alterUserPassword(role.getKey(), role.getValue().toCharArray(), "scram-sha-256");
        }
        database.commit();
    }

    private static void execute(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    private static String firstText(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            return rows.next() ? Objects.requireNonNullElse(rows.getString(1), "") : "";
        }
    }
}
