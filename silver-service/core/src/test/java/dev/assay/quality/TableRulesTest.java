package dev.assay.quality;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.checks.Acceptance;
import dev.assay.api.checks.Check;
import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.read.ContractReader;
import dev.assay.core.Cancellation;
import dev.assay.core.TableName;
import dev.assay.silver.TestLake;
import dev.assay.tables.PlannedFiles;
import dev.assay.tables.TableTransaction;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TableRulesTest {
    private static final TableName TABLE = TableName.parse("silver.t_v1");
    private static TestLake lake;
    private static PlannedFiles before;
    private static PlannedFiles now;

    @BeforeAll
    static void load(@TempDir Path folder) {
        lake = new TestLake(folder)
                .lenient(
                        "name: id, logicalType: integer, primaryKey: true",
                        "name: mail, logicalType: string",
                        "name: n, logicalType: integer",
                        "name: tags, logicalType: array, items: {logicalType: string}");
        lake.load("id,mail,n,tags\n1,old,9,\n2,ada@x,1,\"[\"\"a\"\",\"\"b\"\"]\"\n");
        before = lake.lake.get(TABLE).files();
        lake.load("id,mail,n,tags\n1,ada@x,1,\"[\"\"a\"\",null]\"\n3,,2,\n4,\"\",,\n5,N/A,-1,\n");
        now = lake.lake.get(TABLE).files();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            mail | unique: true | failed | mail.unique: 1 (of 5 rows), expected 0
            mail | quality: [{metric: nullValues, mustBeLessThan: 20, unit: percent}] | failed | mail.nullValues: 20 (1 of 5 rows), expected below 20%
            mail | quality: [{metric: missingValues, mustBe: 2}] | passed | mail.missingValues: 2 (of 5 rows), expected 2
            mail | quality: [{metric: missingValues, mustBe: 2, arguments: {missingValues: [null, '', N/A]}}] | failed | mail.missingValues: 3
            n    | quality: [{metric: missingValues, mustBe: 2, arguments: {missingValues: [N/A, -1.0]}}] | passed | n.missingValues: 2
            mail | quality: [{metric: invalidValues, mustBeLessThan: 2, arguments: {pattern: '^.+@.+$'}}] | failed | mail.invalidValues: 2
            n    | quality: [{metric: invalidValues, mustBeBetween: [1, 2], arguments: {validValues: [1, 2]}}] | passed | n.invalidValues: 1 (of 5 rows), expected from 1 to 2
            item | unique: true | failed | tags.item.unique: 1 (of 4 values)
            t    | quality: [{metric: duplicateValues, mustBe: 0, arguments: {properties: [mail, n]}}] | failed | duplicateValues: 1
            t    | quality: [{metric: duplicateValues, mustBe: 0}] | passed | duplicateValues: 0
            t    | quality: [{name: Enough rows!, metric: rowCount, mustNotBeBetween: [0, 5]}] | failed | Enough-rows: 5, expected outside 0 to 5
            t    | customProperties: {loadMode: append} | passed | key: 0
            n    | quality: [{name: q, query: 'SELECT sum("${column}") FROM {table}', mustBe: 3}] | passed | q: 3
            t    | quality: [{name: q, query: 'SELECT count(*) FROM t JOIN silver.t_v1 USING (id);', mustBe: 5}] | passed | q: 5
            t    | quality: [{name: q, query: 'SELECT (SELECT count(*) FROM {object}) / count(*) FROM {previous}', mustBeLessThan: 2}] | failed | q: 2.5, expected below 2
            t    | quality: [{name: q, query: 'SELECT count(*) FROM bronze.t', mustBe: 6}] | passed | q: 6
            t    | quality: [{name: q, query: 'SELECT count(*) FROM gold.x', mustBe: 6}] | failed | q: A rule in silver may not read gold.x
            t    | quality: [{name: q, query: 'SELECT count(*) FROM silver.nope', mustBe: 6}] | failed | q: silver.nope does not exist
            t    | quality: [{name: q, query: "SELECT count(*) FROM 'x.csv'", mustBe: 6}] | failed | q: Files cannot be read
            t    | quality: [{name: q, query: 'SELECT n FROM {object}', mustBe: 1}] | failed | q: The SQL gives more than one row
            t    | quality: [{name: q, query: 'SELECT max(mail) FROM {object}', mustBe: 1}] | failed | q: The SQL gives a VARCHAR
            t    | quality: [{name: q, query: 'SELECT 1 / 0', mustBeGreaterThan: 1}] | failed | q: The SQL gives NULL or no finite number
            t    | quality: [{name: q, query: 'SELECT sum(mail::INT) FROM {object}', mustBe: 1}] | failed | q: The SQL failed on a row (Conversion Error). Run
            """)
    void measuresAndJudges(String on, String declared, String status, String summary) {
        assertThat(run(on, declared, Optional.of(before))).singleElement().satisfies(check -> {
            assertThat(check.summary()).startsWith(summary).doesNotContain("ada@x");
            assertThat(check.status().label()).isEqualTo(status);
        });
    }

    @Test
    void aModelsColumnWithNoTypeIsMeasuredInItsOwn() {
        Dataset model =
                ContractReader.read("gold/t.yaml", """
                        {apiVersion: v3.1.0, id: t, version: 1.0.0, schema: [{name: t, properties: [
                          {name: n, quality: [{metric: missingValues, mustBe: 2, arguments: {missingValues: [N/A, -1]}}]}]}]}
                        """).orThrow().datasets().get(0);
        Candidate candidate = new Candidate(now, Optional.empty(), name -> now, List.of());

        assertThat(TableRules.ofModel(TABLE, model)
                        .run(lake.engine, candidate, Optional.empty(), null, new Cancellation()))
                .map(Check::summary)
                .containsExactly("n.missingValues: 2 (of 5 rows), expected 2");
    }

    @Test
    void aComparisonPassesWhileThereIsNothingToCompare() {
        String growth = "quality: [{query: 'SELECT 5 / count(*) FROM {previous}', mustBeLessThan: 2}]";

        for (Optional<PlannedFiles> previous :
                List.of(Optional.<PlannedFiles>empty(), Optional.of(PlannedFiles.none(now.schema())))) {
            assertThat(run("t", growth, previous)).singleElement().satisfies(check -> {
                assertThat(check.status()).isEqualTo(Check.Status.PASSED);
                assertThat(check.summary()).matches("sql-[0-9a-f]{4}: nothing to compare.*");
            });
        }
    }

    @Test
    void onlyAnErrorThatWasNotAcceptedBlocks() {
        TableRules rules = TableRules.ofDataset(TABLE, dataset("t", """
                quality: [{metric: rowCount, mustBe: 1, severity: warning}, {metric: rowCount, mustBe: 2}, {metric: rowCount, mustBe: 3}]"""));
        try (TableTransaction transaction = lake.lake.begin(TABLE)) {
            List<Check> checks = rules.run(
                    lake.engine,
                    transaction,
                    name -> now,
                    new Acceptance(List.of("rowCount-2"), "sale"),
                    new Cancellation());

            assertThat(checks).extracting(Check::acceptedBecause).containsExactly(null, "sale", null);
            assertThat(TableRules.blocking(checks)).contains("rowCount-3: 5, expected 3");
        }
    }

    private static List<Check> run(String on, String declared, Optional<PlannedFiles> previous) {
        Candidate candidate =
                new Candidate(now, previous, name -> lake.lake.get(name).files(), List.of());
        return TableRules.ofDataset(TABLE, dataset(on, declared))
                .run(lake.engine, candidate, Optional.empty(), null, new Cancellation());
    }

    private static Dataset dataset(String on, String declared) {
        String yaml = """
                {apiVersion: v3.1.0, kind: DataContract, id: t, version: 1.0.0, schema: [{name: t <t>, properties: [
                  {name: id, logicalType: integer, primaryKey: true},
                  {name: mail, logicalType: string <mail>},
                  {name: n, logicalType: integer <n>},
                  {name: tags, logicalType: array, items: {logicalType: string <item>}}]}]}
                """.replace(" <" + on + ">", ", " + declared).replaceAll(" <[a-z]+>", "");
        return ContractReader.read("t.yaml", yaml).orThrow().datasets().get(0);
    }
}
