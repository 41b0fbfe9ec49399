package dev.assay.dbt;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.contracts.read.ContractReader;
import dev.assay.dbt.compare.Comparison;
import dev.assay.dbt.compare.Comparison.Status;
import dev.assay.dbt.report.Note;
import dev.assay.dbt.report.Report;
import dev.assay.dbt.report.ReportText;
import dev.assay.sandbox.modeltests.ModelTests;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One import of a project that real dbt has built. */
class DbtImportTest {
    static Rentals rentals;
    static Report report;

    @BeforeAll
    static void convert(@TempDir Path folder) throws IOException, SQLException {
        rentals = Rentals.in(folder);
        report = rentals.convert();
    }

    private static List<String> notes(Note.Kind kind) {
        return report.notes().stream()
                .filter(note -> note.kind() == kind)
                .map(note -> note.file() + ": " + note.text())
                .toList();
    }

    @Test
    void everyConvertedTableEqualsDbts() throws IOException {
        Comparison comparison = rentals.compare();

        assertThat(comparison.models())
                .filteredOn(model -> model.status() == Status.EQUAL)
                .extracting(model -> model.table() + " " + model.rows().ours().rows())
                .containsExactly(
                        "gold.hire_fees 4",
                        "gold.plan_changes 5",
                        "gold.riders 4",
                        "gold.sums_by_day 3",
                        "gold.tariff 3",
                        "silver.rider_plans 7",
                        "silver.rider_ratings 6",
                        "silver.stg_riders 4",
                        "silver.stg_rides 4");
        assertThat(comparison.models())
                .filteredOn(model -> model.status() == Status.NOT_COMPARED)
                .extracting(Comparison.Outcome::model)
                .containsExactly("forecast", "hopes");
        assertThat(comparison.equal()).isFalse();
    }

    @Test
    void theReportNamesAllThatWasLeftOut() {
        assertThat(new ReportText(report).lines().get(0))
                .isEqualTo(
                        "Converted 8 of 10 models, 2 of 2 snapshots, 2 of 2 seeds, 2 of 2 sources, 14 of 15 tests, 1 of 2 unit tests, 1 of 1 exposure.");
        assertThat(notes(Note.Kind.NOT_CONVERTED))
                .zipSatisfy(
                        List.of(
                                "analyses/busy_days.sql: analysis",
                                "dbt_project.yml: operation",
                                "models/marts/finance/sums_by_day.sql: its hooks",
                                "models/marts/forecast.py: model forecast: It is Python",
                                "models/marts/marts.yml: unit test takes_a_later_first_day"),
                        (note, start) -> assertThat(note).startsWith(start));
        assertThat(String.join("\n", notes(Note.Kind.FOLLOWS)))
                .contains("hopes.sql: model hopes: It reads forecast", "marts.yml: test not_null_hopes_hoped");
        assertThat(notes(Note.Kind.OUTDATED)).singleElement().asString().contains("sums_by_day.sql", "run_started_at");
        assertThat(notes(Note.Kind.FROZEN)).contains("models/staging/stg_rides.sql: variables (first_day)");
    }

    @Test
    void sqlKeepsItsFoldersAndCommentsAndNamesTablesPlainly() throws IOException {
        assertThat(rentals.text("silver/staging/stg_rides.sql"))
                .contains("-- Test rides, from before the first day", "from silver.rides\n");
        assertThat(rentals.text("gold/marts/finance/hire_fees.sql"))
                .startsWith("select\n")
                .contains("from silver.int_minutes as m")
                .endsWith("using (plan)\n");
        assertThat(rentals.text("gold/marts/riders.sql")).startsWith("with minutes as (");
        assertThat(rentals.text("unconverted/gold/marts/hopes.sql")).contains("from gold.forecast");
    }

    @Test
    void testsAreGatesWithTheirSeverityLimitsAndWhere() throws IOException {
        assertThat(rentals.text("silver/staging/stg_rides.yaml"))
                .contains("required: true\n        unique: true", "validValues: [done, lost]", "where status = 'done'")
                .containsPattern("km > 20\\s+\\)\\s+mustBe: 0\\s+severity: warning");
        assertThat(rentals.text("gold/marts/finance/hire_fees.yaml"))
                .contains("to: riders.rider_id", "mustBeLessOrEqualTo: 2", "description: In euros, with tax.")
                .containsPattern("mustBeLessOrEqualTo: 0\\s+severity: warning");
        assertThat(rentals.text("gold/marts/finance/sums_by_day.yaml")).contains("name: sums_by_day_reconciles");
        // Silver may not read gold.
        assertThat(rentals.text("gold/marts/riders.yaml")).contains("name: relationships_stg_rides_rider_id");
    }

    @Test
    void noTestOfADatasetSendsARowToTheQuarantine() throws IOException {
        assertThat(rentals.text("contracts/seeds/plans.yaml"))
                .contains("name: unique_plans_plan", "name: not_null_plans_plan")
                .doesNotContain("required", "primaryKey");
        assertThat(rentals.text("contracts/sources/fleet/rides.yaml"))
                .contains("count(distinct id) from {batch}", "element: rides.ended_at", "value: snapshot")
                .containsPattern("maxRejectedPercent\\s+value: 0")
                .doesNotContain("relationships:");
    }

    @Test
    void everyContractIsCleanAndTheUnitTestPasses() throws IOException {
        assertThat(rentals.project().files())
                .filteredOn(file -> file.content().startsWith("apiVersion"))
                .hasSize(12)
                .allSatisfy(file -> assertThat(
                                ContractReader.read(file.path(), file.content()).findings())
                        .isEmpty());
        ModelTests tests = ModelTests.run(rentals.project(), result -> {});
        assertThat(tests.cases()).hasSize(1);
        assertThat(tests.passed()).isTrue();
    }

    @Test
    void foldersOfViewsAndExposuresAreInTheSettings() throws IOException {
        assertThat(rentals.text("assay.yaml")).isEqualTo("""
                models:
                  silver/intermediate:
                    materialized: view
                  silver/staging:
                    materialized: view
                consumers:
                  - name: board_report
                    reads: [gold.sums_by_day, gold.riders]
                    notify: ['mailto:board@example.com']
                """);
    }
}
