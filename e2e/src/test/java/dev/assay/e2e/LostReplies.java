package dev.assay.e2e;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/**
 * Has PostgreSQL commit and never say so. A trigger makes one commit wait for a standby that does not exist, which it
 * does only once it is durable, and then its connection is ended.
 */
final class LostReplies {
    static final List<String> COMMITS =
            List.of("bronze", "silver", "quarantine", "gold", "batches", "verdicts", "runs", "served_copies");

    /** What an apply to an environment, its promotion and its end commit. */
    static final List<String> OF_ENVIRONMENTS = List.of("new environments", "registry", "ended environments");

    static final String OF_PULLS = "source_positions";

    private static final Map<String, String> EVENTS = Map.of(
            "catalog", "INSERT OR UPDATE ON catalog.iceberg_tables",
            "batches", "INSERT OR UPDATE ON assay_ingest.batches",
            "verdicts", "INSERT OR UPDATE ON assay_silver.verdicts",
            "runs", "INSERT OR UPDATE ON assay_workflows.runs",
            "served_copies", "INSERT OR UPDATE ON assay_gold.served_copies",
            "new environments", "INSERT ON assay_contract.environments",
            "registry", "UPDATE ON assay_contract.registry",
            "ended environments", "DELETE ON assay_contract.environments",
            "source_positions", "UPDATE ON assay_ingest.source_positions");

    private final StackDatabase database;

    LostReplies(StackDatabase database) throws IOException, SQLException {
        this.database = database;
        database.execute(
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
                        SELECT ctid FROM faults.armed WHERE target IN (TG_NAME, to_jsonb(NEW) ->> 'table_namespace')
                        FOR UPDATE SKIP LOCKED);
                    IF FOUND THEN PERFORM set_config('synchronous_commit', 'on', true); END IF;
                    RETURN NEW;
                END $$""");
        for (Map.Entry<String, String> event : EVENTS.entrySet()) {
            database.execute("CREATE TRIGGER \"%s\" AFTER %s FOR EACH ROW EXECUTE FUNCTION faults.stall()"
                    .formatted(event.getKey(), event.getValue()));
        }
    }

    /** @param commit a layer of the catalog, or a change to a table of a service's */
    void arm(String commit) throws IOException, SQLException {
        database.execute("INSERT INTO faults.armed VALUES ('" + commit + "')");
    }

    /** Ends the connection that waits for its reply, if one does. The row that armed the trigger went with the commit. */
    boolean cut() throws IOException, SQLException {
        return holds(
                        "SELECT bool_or(pg_terminate_backend(pid, 10000)) FROM pg_stat_activity WHERE wait_event = 'SyncRep'")
                && holds("SELECT count(*) = 0 FROM faults.armed");
    }

    private boolean holds(String query) throws IOException, SQLException {
        return database.texts(query).contains("t");
    }
}
