package dev.assay.e2e;

import static dev.assay.e2e.SharedStack.stack;
import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.core.Folders;
import dev.assay.core.Service;
import dev.assay.stack.DatabaseLogin;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A project as it comes from dbt: views by folder, a foreign key between models, a history, and descriptions. */
@OnSharedStack
class ModelSettingsIT {
    private static final String VERSIONS =
            "SELECT name, _valid_to IS NULL FROM gold.%s_history ORDER BY _valid_from, name";

    @Test
    void foldersViewsForeignKeysHistoryAndDescriptions() throws SQLException {
        Path project = stack.project(
                "guests",
                "name: id, logicalType: integer, primaryKey: true",
                "name: name, logicalType: string",
                "name: host, logicalType: integer");
        stack.assay("apply", project).exits(0);
        stack.load("guests", "id,name,host\n1,Ann,\n2,Bob,1\n").exits(0);
        stack.write("guests/assay.yaml", "models: {gold: {materialized: view}}");
        stack.write("guests/gold/guest_list.sql", "SELECT id, name, host FROM silver.guests");
        contract("guest_list", "1.0.0", "description: All who came");
        Path sql = stack.write("guests/gold/parties.sql", "FROM gold.guest_list");
        String columns =
                "description: Who's here, properties: [{name: id, primaryKey: true}, {name: name, description: As written},"
                        + " {name: host, relationships: [{to: guest_list.id}]}], customProperties: {history: true%s}";
        Path yaml = contract("parties", "1.0.0", columns.formatted(""));
        stack.write(
                "guests/platinum/guest_count.sql",
                "SELECT (SELECT count(*) FROM gold.guest_list) AS guests, (SELECT count(*) FROM gold.parties_history) AS versions");

        stack.assay("apply", project).exits(0).says("stored like a table").says("the history of gold.parties");

        Map<String, String> analyst = Map.of("ASSAY_TOKEN", stack.token("analyst"));
        stack.assayWith(analyst, "", "query", "FROM gold.guest_list").exits(0).says("Bob");
        stack.assayWith(analyst, "", "query", "FROM gold.guest_list, silver.guests")
                .says("silver")
                .exits(4);
        Result failed = stack.assayWith(analyst, "", "query", "SELECT name::INTEGER FROM gold.guest_list");
        assertThat(failed.exits(2).says("behind a view").toString()).doesNotContain("Ann");
        stack.assayWith(analyst, "", "describe", "gold.guest_list").exits(0).says("All who came");
        stack.assay("describe", "gold.parties").exits(0).says("Who's here").says("As written");
        assertThat(inPostgres("SELECT col_description('gold.parties_history'::regclass, 2)"))
                .isEqualTo("As written");
        assertThat(inPostgres("SELECT to_regclass('gold.guest_list')")).isNull();

        stack.load("guests", "id,name,host\n2,Rob,9\n").exits(1).says("host.foreignKey");
        stack.load("guests", "id,name,host\n2,Bobby,1\n").exits(0);
        List<String> versions = List.of("Ann,true", "Bob,false", "Bobby,true");
        assertThat(stack.rows(VERSIONS.formatted("parties"))).isEqualTo(versions);
        assertThat(stack.rows("FROM platinum.guest_count")).containsExactly("2,3");

        Folders.deleteTree(sql);
        Folders.deleteTree(yaml);
        stack.write("guests/gold/visits.sql", "FROM gold.guest_list");
        contract("visits", "1.1.0", columns.formatted(", renamedFrom: parties"));
        stack.write("guests/platinum/guest_count.sql", "SELECT count(*) AS versions FROM gold.visits_history");
        stack.write("guests/assay.yaml", "models: {gold: {materialized: view}, platinum: {materialized: view}}");
        stack.assay("apply", project).exits(0);

        assertThat(stack.rows(VERSIONS.formatted("visits"))).isEqualTo(versions);
        assertThat(stack.rows("FROM platinum.guest_count")).containsExactly("3");
        assertThat(inPostgres("SELECT to_regclass('platinum.guest_count')")).isNull();
    }

    private static Path contract(String model, String version, String declared) {
        return stack.write(
                "guests/gold/" + model + ".yaml",
                "{apiVersion: v3.1.0, kind: DataContract, id: %s, version: %s, status: active, schema: [{name: %1$s, %s}]}"
                        .formatted(model.equals("visits") ? "parties" : model, version, declared));
    }

    private static String inPostgres(String sql) throws SQLException {
        DatabaseLogin login = stack.login(Service.GOLD);
        try (Connection connection = DriverManager.getConnection(login.jdbcUrl(), login.user(), login.password());
                Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(sql)) {
            assertThat(row.next()).isTrue();
            return row.getString(1);
        }
    }
}
