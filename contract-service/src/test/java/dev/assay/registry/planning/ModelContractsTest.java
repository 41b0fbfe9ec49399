package dev.assay.registry.planning;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.registry.Plan;
import dev.assay.api.registry.Project;
import dev.assay.engine.EngineSettings;
import dev.assay.notifications.NotifySettings;
import dev.assay.notifications.Targets;
import dev.assay.registry.state.Edit;
import dev.assay.registry.state.Registry;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What apply makes of a model, beside its own contract. */
class ModelContractsTest {
    private static final String HEAD =
            "apiVersion: v3.1.0\nkind: DataContract\nid: %s\nversion: 1.0.0\nstatus: active\nschema:\n  - name: %s\n";
    private static final String SALES = HEAD.formatted("sales", "sales") + """
                customProperties: [{property: history, value: true}]
                properties: [{name: id, logicalType: integer, primaryKey: true}, {name: eur, logicalType: number, physicalType: 'DECIMAL(9,2)'}]
            """;

    @TempDir
    Path scratch;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            gold/m     | SELECT sum(eur) AS total FROM silver.sales_history | properties: [{name: total, logicalType: number, physicalType: 'DECIMAL(12,2)'}] |
            gold/m     | SELECT sum(id) AS Total FROM silver.sales | properties: [{name: total, logicalType: integer}] |
            gold/m     | SELECT 1 AS totl          | properties: [{name: total, logicalType: integer}] | gold/m.yaml:8: error: gold/m.sql does not match its contract. The result has no column total. Did you mean totl?
            gold/m     | SELECT avg(eur) AS total FROM silver.sales | properties: [{name: total, logicalType: number, physicalType: 'DECIMAL(12,2)'}] | CAST it to DECIMAL(12,2)
            gold/m     | SELECT 1.234 AS total     | properties: [{name: total, logicalType: number, physicalType: 'DECIMAL(12,2)'}] | is a DECIMAL(4,3) in the result
            gold/m     | SELECT {a: 'x'} AS o      | properties: [{name: o, logicalType: object, properties: [{name: a, logicalType: integer}]}] | error: gold/m.sql does not match
            gold/m     | SELECT 1 AS a, 2 AS b     | properties: [{name: a, logicalType: integer}] | warning: gold/m.sql also gives b
            gold/m     | SELECT 1 AS a             | quality: [{type: sql, query: 'SELECT sum(b) FROM {object}', mustBe: 0}] | gold/m.yaml:8: error: The rule
            gold/m     | SELECT 1 AS a             | quality: [{type: sql, query: 'SELECT count(*) FROM bronze.sales', mustBe: 0}] | may not read bronze.sales
            gold/m     | SELECT 1 AS a             | customProperties: [{property: materialized, value: view}] |
            gold/m     | SELECT sum(eur) AS total FROM silver.sales | properties: [{name: total, description: Revenue, required: true}] |
            gold/m     | SELECT {a: 1} AS o        | properties: [{name: o, properties: [{name: a, description: One}]}] |
            gold/m     | SELECT DATE '2026-01-31' AS d | properties: [{name: d}]\\n    customProperties: {partitionBy: month(d)} |
            gold/m     | SELECT 1 AS totl          | properties: [{name: total, description: Revenue}] | The result has no column total
            silver/m   | FROM silver.sales         | customProperties: [{property: materialized, value: view}] |
            silver/m   | FROM bronze.sales         | description: x | A silver model cannot read bronze.sales
            silver/sales_history | SELECT 1        | description: x | is a name that the dataset sales has
            """)
    void aModelAndItsContract(String path, String sql, String declared, String finding) {
        Project project = new Project(List.of(
                new Project.File("contracts/sales.yaml", SALES),
                new Project.File(path + ".sql", sql),
                new Project.File(path + ".yaml", HEAD.formatted("m", "m") + "    " + declared.replace("\\n", "\n"))));
        Plan plan = Planners.local(
                        new EngineSettings(scratch, "1GB"),
                        new Targets(NotifySettings.fromEnvironment(Map.of("ASSAY_NOTIFY_SECRET", "a".repeat(32)))))
                .plan(project, "ann", new Edit(Registry.EMPTY, 1, Instant.EPOCH), Optional.empty())
                .plan();
        if (finding == null) {
            assertThat(plan.findings()).isEmpty();
        } else {
            assertThat(plan.findings()).singleElement().asString().contains(finding);
        }
    }
}
