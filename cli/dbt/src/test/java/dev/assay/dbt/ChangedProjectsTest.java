package dev.assay.dbt;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.dbt.compare.Comparison;
import dev.assay.dbt.report.Note;
import dev.assay.dbt.report.Report;
import dev.assay.dbt.report.ReportText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.SQLException;
import java.time.Instant;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The recorded project, with something changed or gone. */
class ChangedProjectsTest {
    private static final String COMMAND = "dbt docs generate && dbt compile --full-refresh";

    Rentals rentals;

    @BeforeEach
    void copy(@TempDir Path folder) throws IOException, SQLException {
        rentals = Rentals.in(folder);
    }

    @ParameterizedTest
    @CsvSource({
        "target/manifest.json, delete, manifest.json does not exist",
        "target/catalog.json, delete, catalog.json does not exist",
        "target/manifest.json, {\"nodes\":, is not as dbt writes it",
        "target/manifest.json, {}, is not a manifest",
        "models/marts/riders.sql, select 1, stale: models/marts/riders.sql changed",
        "models/marts/riders.sql, delete, stale: models/marts/riders.sql changed",
        "models/marts/more.sql, select 1, stale: models/marts/more.sql changed",
        "macros/euros.sql, {% macro euros(cents) %}1{% endmacro %}, stale: macros/euros.sql changed",
        "packages/checks/macros/at_most.sql, '', stale: checks:macros/at_most.sql changed",
        "models/marts/marts.yml, touch, stale: models/marts/marts.yml changed"
    })
    void aMissingOrStaleManifestGetsTheCommandToRun(String path, String change, String message) throws IOException {
        Path file = rentals.dbt().resolve(path);
        switch (change) {
            case "delete" -> Files.delete(file);
            case "touch" ->
                Files.setLastModifiedTime(file, FileTime.from(Instant.now().plusSeconds(600)));
            default -> Files.writeString(file, change);
        }

        assertThatThrownBy(rentals::convert).hasMessageContainingAll(message, COMMAND);
        assertThat(rentals.assay()).doesNotExist();
    }

    @Test
    void aManifestWithoutCompiledSqlGetsItToo() throws IOException {
        rentals.edit("model.rentals.riders", node -> node.remove("compiled"));

        assertThatThrownBy(rentals::convert).hasMessageContainingAll("no compiled SQL for riders", COMMAND);
    }

    @Test
    void aDifferenceIsNamedWithItsColumnsAndRows() throws IOException, SQLException {
        Path model = rentals.dbt().resolve("models/marts/riders.sql");
        Files.writeString(model, "\uFEFF" + Files.readString(model).replace("\n", "\r\n"));
        rentals.convert();
        rentals.execute("""
                UPDATE hire_fees SET fare = fare + 0.01 WHERE ride_id = 2;
                INSERT INTO tariff FROM tariff WHERE plan = 'day';
                ALTER TABLE riders ADD COLUMN more INTEGER;
                DROP TABLE sums_by_day
                """);

        assertThat(String.join("\n", rentals.compare().lines()))
                .contains(
                        "gold.hire_fees: 4 rows here, 4 rows in dbt; other values in fare",
                        "1 row only here, such as\n        ride_id=2, fare=2.4\n",
                        "1 row only in dbt, such as\n        ride_id=2, fare=2.41\n",
                        "gold.tariff: 3 rows here, 4 rows in dbt",
                        "columns only in dbt: more",
                        "gold.sums_by_day: dbt's database has no main.sums_by_day",
                        "5 of 11 tables are equal");
    }

    @Test
    void aSnapshotWaitsForItsHistoryUntilTheDatabaseIsNamed() throws IOException {
        Path hidden = Files.move(rentals.database(), rentals.dbt().resolve("elsewhere"));
        Report report = rentals.convert();

        assertThat(report.notes())
                .filteredOn(note -> note.text().contains("is still in dbt's database"))
                .extracting(Note::file)
                .containsExactly("snapshots/ratings.yml", "snapshots/rider_plans.sql");
        Files.move(hidden, rentals.database());
        rentals.compare();
        assertThat(rentals.assay().resolve("seeds/rider_plans_past.parquet")).exists();
    }

    @Test
    void versionsLabelsSettingsAndOptionsAreNotLostInSilence() throws IOException {
        rentals.edit(
                "model.rentals.tariff",
                node -> node.put("alias", "tariff_v2")
                        .put("version", 2)
                        .put("latest_version", 2)
                        .put("access", "private")
                        .putObject("columns")
                        .putObject("zip")
                        .put("name", "zip")
                        .putArray("tags")
                        .add("pii"));
        Files.writeString(rentals.dbt().resolve("profiles.yml"), "dev: {settings: {TimeZone: Asia/Tokyo}}");
        Files.writeString(rentals.dbt().resolve("docks.csv"), "dock\nNA\n");
        String read = "select * from read_csv('docks.csv', nullstr = 'NA')";
        rentals.recompile("plan_changes", read, read);

        assertThat(new ReportText(rentals.convert()).markdown())
                .contains(
                        "model tariff is without its columns' meta and tags, access.",
                        "tariff.zip is labelled like personal data",
                        "profiles.yml: its settings",
                        "`COPY (FROM read_csv('docks.csv', nullstr = 'NA')) TO 'docks.parquet'`");
        assertThat(rentals.text("gold/marts/tariff.sql")).contains("from gold.tariff_v2");
    }

    @ParameterizedTest
    @CsvSource({"'', true", "where km > 0, false", "qualify row_number() over (partition by id) = 1, false"})
    void aSourcesKeyIsFoundThroughAModelThatHasAllItsRows(String filter, boolean found) throws IOException {
        rentals.edit(
                "test.rentals.source_unique_fleet_rides_id.e0730ed166",
                test -> test.withObjectProperty("config").put("enabled", false));
        String sql = "with r as (select * from rentals.fleet.rides) select id as ride_id, * from r " + filter;
        rentals.recompile("stg_rides", sql, sql);

        rentals.convert();

        String contract = rentals.text("contracts/sources/fleet/rides.yaml");
        assertThat(contract.contains("primaryKey: true")).isEqualTo(found);
        assertThat(contract.contains("count(distinct id) from {batch}")).isEqualTo(found);
    }

    @Test
    void aSnapshotsTimesFromTheClockNeedNotAgree() throws IOException, SQLException {
        rentals.convert();
        rentals.execute("""
                UPDATE rider_ratings SET dbt_valid_from = dbt_valid_from - INTERVAL 1 MINUTE;
                UPDATE rider_plans SET dbt_valid_from = dbt_valid_from - INTERVAL 1 MINUTE
                """);

        assertThat(String.join("\n", rentals.compare().lines()))
                .contains("silver.rider_ratings: 6 rows, but for the times", "differs       silver.rider_plans");
    }

    @Test
    void filesEmptyRowsAndTheSqlThatDbtRanComeAlong() throws IOException, SQLException {
        Files.writeString(rentals.dbt().resolve("docks.csv"), "dock,_source\n1,map\n");
        Path plans = rentals.dbt().resolve("seeds/plans.csv");
        Files.writeString(plans, Files.readString(plans).replace(",zip,", ",\"\"\"zip\"\"\",") + ",,,,,\r\n");
        rentals.edit(
                "test.rentals.not_null_plans_plan.0071b34ab6",
                test -> test.withObjectProperty("config").put("enabled", false));
        String read = "select * from read_csv('docks.csv')";
        rentals.recompile("plan_changes", read, read);
        rentals.recompile("hopes", "{% if flags.WHICH == 'run' %}select 2 as hoped{% endif %}", "select 0 as hoped");
        rentals.recompile("sums_by_day", "{{ flags.WHICH }}", "select 0 as sums_by_day");
        rentals.recompile("hire_fees", "select today()", "select today() as day");
        Path run = Files.createDirectories(rentals.dbt().resolve("target/run/rentals/models/marts"));
        Files.writeString(run.resolve("hopes.sql"), "create table \"hopes__dbt_tmp\" as (\n select 2 as hoped\n);");
        rentals.execute("""
                CREATE OR REPLACE TABLE plan_changes AS SELECT 1 AS dock, 'map' AS _source;
                CREATE OR REPLACE TABLE hopes AS SELECT 2 AS hoped;
                INSERT INTO tariff (plan) VALUES (NULL)
                """);

        Report report = rentals.convert();

        assertThat(report.notes()).anyMatch(note -> note.text().contains("`assay load docks docks.csv`"));
        assertThat(report.notes())
                .anyMatch(note -> note.text().startsWith("model sums_by_day: It compiles to other SQL"));
        assertThat(rentals.text("gold/marts/finance/hire_fees.yaml")).containsPattern("schedule\\s+value: '@daily'");
        assertThat(rentals.compare().models())
                .filteredOn(model -> model.status() == Comparison.Status.EQUAL)
                .extracting(Comparison.Outcome::model)
                .contains("plan_changes", "hopes", "tariff");
    }
}
