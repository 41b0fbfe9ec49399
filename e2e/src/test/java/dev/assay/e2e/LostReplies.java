package dev.assay.e2e;

import dev.assay.core.Service;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/**
 * Has PostgreSQL commit and never say so. A trigger makes one commit wait for a standby that does not exist, which it
 * does only once it is durable, and then its connection is ended.
 */
final class LostReplies {
    static final List<String> COMMITS =
            List.of("bronze", "silver", "quarantine", "gold", "batches", "verdicts", "runs", "served_copies");

    private final Stack stack;

    LostReplies(Stack stack) throws IOException, SQLException {
        this.stack = stack;
        run(
                "ALTER SYSTEM SET synchronous_commit = local",
                "SELECT pg_reload_conf()",
                "ALTER SYSTEM SET synchronous_standby_names = nobody",
                "SELECT pg_reload_conf()",
                """
                CREATE SCHEMA faults;
                CREATE TABLE faults.armed (target text);
                CREATE FUNCTION faults.stall() RETURNS trigger SECURITY DEFINER LANGUAGE plpgsql AS $$
                BEGIN
                    DELETE FROM faults.armed WHERE ctid IN (
                        SELECT ctid FROM faults.armed WHERE target IN (TG_TABLE_NAME, to_jsonb(NEW) ->> 'table_namespace')
                        FOR UPDATE SKIP LOCKED);
                    IF FOUND THEN PERFORM set_config('synchronous_commit', 'on', true); END IF;
                    RETURN NEW;
                END $$""");
        for (String table : List.of(
                "catalog.iceberg_tables",
                "assay_ingest.batches",
                "assay_silver.verdicts",
                "assay_workflows.runs",
                "assay_gold.served_copies")) {
            run("CREATE TRIGGER stall AFTER INSERT OR UPDATE ON " + table
                    + " FOR EACH ROW EXECUTE FUNCTION faults.stall()");
        }
    }

    /** @param commit one of {@link #COMMITS}: a layer of the catalog, or a table of a service's */
    void arm(String commit) throws IOException, SQLException {
        run("INSERT INTO faults.armed VALUES ('" + commit + "')");
    }

    /** Ends the connection that waits for its reply, if one does. The row that armed the trigger went with the commit. */
    boolean cut() throws IOException, SQLException {
        return holds(
                        "SELECT bool_or(pg_terminate_backend(pid, 10000)) FROM pg_stat_activity WHERE wait_event = 'SyncRep'")
                && holds("SELECT count(*) = 0 FROM faults.armed");
    }

    private boolean holds(String query) throws IOException, SQLException {
        try (Connection database = connect();
                Statement statement = database.createStatement();
                ResultSet row = statement.executeQuery(query)) {
            return row.next() && row.getBoolean(1);
        }
    }

    private void run(String... statements) throws IOException, SQLException {
        try (Connection database = connect();
                Statement statement = database.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
    }

    private Connection connect() throws IOException, SQLException {
        return DriverManager.getConnection(
                stack.login(Service.QUERY).jdbcUrl(),
                "postgres",
                Files.readString(stack.home.resolve("secrets/postgres-password"))
                        .strip());
    }
}
