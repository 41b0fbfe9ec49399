package dev.assay.e2e;

import static dev.assay.e2e.SharedStack.stack;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.core.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

@OnSharedStack
class DbtIT {
    @Test
    void aProjectThatDbtBuiltComesOverAndGoesOnTheNextMorning() throws IOException, SQLException {
        Path dbt = copyOfRentals();
        Path database = dbt.resolve("rentals.duckdb");
        Path rides = stack.folder.resolve("dbt-rides.csv");
        Path riders = stack.folder.resolve("dbt-riders.csv");
        try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:" + database)) {
            Sourced.execute(duckDb, Files.readString(dbt.resolve("target/tables.sql")));
            Sourced.execute(duckDb, "COPY fleet.rides TO '%s'; COPY fleet.app_users TO '%s'".formatted(rides, riders));
        }
        Path project = stack.folder.resolve("rentals");

        stack.assay("import", "dbt", dbt, project).exits(0).says("8 of 10 models", "14 of 15 tests");
        stack.assay("import", "dbt", dbt, project).exits(2).says("overwrites nothing");
        stack.assay("apply", project).exits(0);
        stack.assay("deliver", "rides=" + rides, "fleet_riders=" + riders)
                .exits(0)
                .says("warning  checks_at_most_stg_rides_km__20");

        // The Python model and its reader are missing.
        stack.assay("import", "dbt", dbt, project, "--compare", database)
                .exits(1)
                .says("that the stack has published", "9 of 11 tables are equal, row for row; 2 could not");
        try (Analyst analyst = new Analyst(stack)) {
            assertThat(analyst.rows("SELECT col_description('gold.hire_fees'::regclass, 4)"))
                    .containsExactly("In euros, with tax.");
        }

        stack.load("rides", Files.readString(rides) + "6,1,2026-03-04 08:00:00,2026-03-04 08:05:00,1.00,stolen\n")
                .exits(1)
                .says("silver.stg_rides: blocked", "gold.sums_by_day: skipped");
        assertThat(stack.rows("SELECT count(*) FROM silver.stg_rides")).containsExactly("4");
        stack.load("rides", Files.readString(rides) + "5,1,2026-03-04 08:00:00,2026-03-04 08:05:00,1.00,done\n")
                .exits(1)
                .says("key_is_unique");
    }

    @Test
    void postgresqlsDivisionCastsAndOrderGiveItsOwnResults() throws IOException, SQLException {
        String select = """
                select n / 2 as half, sum(n) over () / 4 as quarter, (n * 0.12345)::numeric as part, n::float / 3 as third,
                    row_number() over (order by n desc) as place, note, array[n] as list, span * 2 as twice, price
                from "dbt_pg"."raw"."readings"
                """;
        try (Connection server = Sourced.asAdministrator("postgres")) {
            Sourced.execute(server, "CREATE DATABASE dbt_pg");
        }
        ObjectNode manifest = Json.MAPPER.createObjectNode();
        manifest.putObject("metadata")
                .put("dbt_schema_version", "/manifest/v12.json")
                .put("adapter_type", "postgres")
                .put("project_name", "p");
        node(manifest, "sources", "source", "readings")
                .put("identifier", "readings")
                .put("source_name", "raw");
        node(manifest, "nodes", "model", "halves")
                .put("alias", "halves")
                .put("compiled", true)
                .put("compiled_code", select);
        Path file = stack.write("dbt-pg/target/manifest.json", manifest.toString());
        stack.write("dbt-pg/target/catalog.json", """
                {"sources": {"source.p.readings": {"columns": {
                  "n": {"name": "n", "type": "integer", "index": 1}, "note": {"name": "note", "type": "text", "index": 2},
                  "span": {"name": "span", "type": "interval", "index": 3}, "price": {"name": "price", "type": "numeric", "index": 4}}}}}
                """);
        Object[] compare = {
            "import",
            "dbt",
            file,
            stack.folder.resolve("halves"),
            "--json",
            "--compare",
            "postgres://postgres@" + Sourced.postgresAddress() + "/dbt_pg"
        };
        Map<String, String> password = Map.of(
                "PGPASSWORD",
                Files.readString(stack.home.resolve("secrets/postgres-password"))
                        .strip());
        try (Connection warehouse = Sourced.asAdministrator("dbt_pg")) {
            Sourced.execute(warehouse, """
                    CREATE SCHEMA raw;
                    CREATE TABLE raw.readings (n integer, note text, span interval, price numeric);
                    INSERT INTO raw.readings VALUES (7, '', '1 day 13:00', 1.234), (-3, E'a,"b"\\n', '-2 hours', 10), (NULL, NULL, NULL, NULL), (1, ' ', '0', 0.5);
                    CREATE TABLE raw.halves AS
                    """ + select);

            JsonNode imported = stack.assayWith(password, "", compare).exits(0).json();

            assertThat(imported.at("/comparison/models/0/rows/ours/rows").asInt())
                    .isEqualTo(4);
            assertThat(imported.at("/report/notes").findValuesAsText("text"))
                    .anyMatch(note -> note.contains("division of integers"));
            Sourced.execute(warehouse, "UPDATE raw.halves SET note = NULL WHERE note = ''");
        }
        assertThat(stack.assayWith(password, "", compare).exits(1).json().at("/comparison/models/0/rows/differing"))
                .hasToString("[\"note\"]");
    }

    private static ObjectNode node(ObjectNode manifest, String part, String type, String name) {
        return manifest.putObject(part)
                .putObject(type + ".p." + name)
                .put("unique_id", type + ".p." + name)
                .put("resource_type", type)
                .put("package_name", "p")
                .put("name", name)
                .put("original_file_path", "models/" + name + ".sql")
                .put("database", "dbt_pg")
                .put("schema", "raw");
    }

    private static Path copyOfRentals() throws IOException {
        Path original = Stack.ROOT.resolve("cli/dbt/src/test/dbt/rentals");
        try (Stream<Path> files = Files.walk(original)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                stack.write(
                        "dbt-rentals/" + original.relativize(file).toString().replaceFirst("^recorded", "target"),
                        Files.readString(file));
            }
        }
        return stack.folder.resolve("dbt-rentals");
    }
}
