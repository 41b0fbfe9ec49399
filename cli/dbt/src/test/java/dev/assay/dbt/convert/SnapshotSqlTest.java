package dev.assay.dbt.convert;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.dbt.manifest.Config;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** dbt ran on the 1st and the 2nd, and Assay has built on the 5th, 6th, 7th and 8th. */
class SnapshotSqlTest {
    private static final String TABLES = """
            CREATE MACRO d(n) AS make_timestamp(2026, 1, n, 0, 0, 0);
            CREATE TABLE assay_past AS
            SELECT id, plan, note, d(changed) AS changed, 'old' AS dbt_scd_id, d(since) AS dbt_updated_at,
                   d(since) AS dbt_valid_from, d(until) AS dbt_valid_to, d(3) AS dbt_exported_at
            FROM (VALUES ('kept', 'a', '', 1, 1, NULL), ('moved', 'a', '', 1, 1, 2), ('moved', 'b', '', 2, 2, NULL),
                         ('missed', 'a', '', 1, 1, NULL), ('back', 'a', '', 1, 1, NULL)) t(id, plan, note, changed, since, until);
            CREATE TABLE assay_history AS
            SELECT id, plan, note, d(changed) AS changed, d(since) AS _valid_from, d(until) AS _valid_to
            FROM (VALUES ('kept', 'a', '', 1, 5, 6), ('kept', 'a', 'a note', 1, 6, NULL),
                         ('moved', 'b', '', 2, 5, 7), ('moved', 'c', '', 6, 7, NULL),
                         ('back', 'a', '', 1, 5, 6), ('back', 'a', '', 1, 8, NULL),
                         ('new', 'a', '', 4, 6, 8)) t(id, plan, note, changed, since, until)
            """;

    private static List<String> versions(Map<String, Object> settings, String... changes) throws SQLException {
        String sql = new SnapshotSql(
                        Config.of(settings), List.of("id", "plan", "note", "changed"), List.of(), "TIMESTAMP")
                .text(true);
        List<String> versions = new ArrayList<>();
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = connection.createStatement()) {
            statement.execute(TABLES + ";" + String.join(";", changes));
            try (ResultSet rows = statement.executeQuery(
                    "SELECT concat(id, ' ', plan, ' ', day(dbt_valid_from), '-', day(dbt_valid_to)) FROM (" + sql
                            + ") ORDER BY 1")) {
                while (rows.next()) {
                    versions.add(rows.getString(1));
                }
            }
        }
        return versions;
    }

    @Test
    void byTimestampOnlyALaterOneOpensAVersionAndADeleteEndsNone() throws SQLException {
        assertThat(versions(Map.of("unique_key", "id", "strategy", "timestamp", "updated_at", "changed")))
                .containsExactly(
                        "back a 1-",
                        "kept a 1-",
                        "missed a 1-",
                        "moved a 1-2",
                        "moved b 2-6",
                        "moved c 6-",
                        "new a 4-");
    }

    @Test
    void byCheckOnlyTheNamedColumnsCountAndADeleteMayEndAVersion() throws SQLException {
        assertThat(versions(Map.of(
                        "unique_key", "id", "strategy", "check", "check_cols", "plan", "hard_deletes", "invalidate")))
                .containsExactly(
                        "back a 1-6",
                        "back a 8-",
                        "kept a 1-",
                        "missed a 1-5",
                        "moved a 1-2",
                        "moved b 2-7",
                        "moved c 7-",
                        "new a 6-8");
    }

    @Test
    void aPastThatIsExportedAgainDoublesNothing() throws SQLException {
        Map<String, Object> settings =
                Map.of("unique_key", "id", "strategy", "check", "check_cols", "plan", "hard_deletes", "invalidate");

        assertThat(versions(
                        settings,
                        "UPDATE assay_past SET dbt_valid_to = d(6) WHERE id IN ('back', 'missed') OR plan = 'b'",
                        "INSERT INTO assay_past (id, plan, dbt_valid_from) VALUES ('moved', 'c', d(6)), ('new', 'a', d(6))",
                        "UPDATE assay_past SET dbt_exported_at = d(7) + INTERVAL 1 HOUR"))
                .containsExactly(
                        "back a 1-6",
                        "back a 8-",
                        "kept a 1-",
                        "missed a 1-6",
                        "moved a 1-2",
                        "moved b 2-6",
                        "moved c 6-",
                        "new a 6-8");
    }

    @Test
    void allColumnsMayCountAndAnOpenVersionMayHaveADate() throws SQLException {
        assertThat(versions(Map.of(
                        "unique_key", "id || 'x'",
                        "strategy", "check",
                        "check_cols", "all",
                        "dbt_valid_to_current", "'9999-12-31'")))
                .contains("kept a 1-6", "kept a 6-31", "missed a 1-31");
    }
}
