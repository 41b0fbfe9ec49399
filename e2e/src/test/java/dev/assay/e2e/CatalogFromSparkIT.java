package dev.assay.e2e;

import static dev.assay.e2e.SharedStack.stack;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.assay.engine.spark.SparkServer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** A Spark that knows nothing of Assay attaches to the catalog as the docs show. */
@OnSharedStack
class CatalogFromSparkIT {
    private static Map<String, String> settings;

    @BeforeAll
    static void loadAndUpdate() {
        Path project = stack.project(
                "cranes", "name: id, logicalType: integer, primaryKey: true", "name: tons, logicalType: integer");
        stack.write("cranes/silver/lifts.sql", "SELECT id, [tons] AS loads FROM silver.cranes");
        stack.write("cranes/silver/lifts.yaml", """
                dataContractSpecification: 1.1.0
                id: test.lifts
                info: {title: lifts, version: 1.0.0}
                models: {lifts: {config: {materialized: incremental}, fields: {id: {type: long}}}}
                """);
        stack.assay("apply", project).exits(0);
        stack.load("cranes", "id,tons\n1,10\n2,20\n").exits(0);
        stack.load("cranes", "id,tons\n2,25\n3,30\n").exits(0).says("incremental, 2 added and 1 removed");
        settings = Map.of(
                "spark.sql.catalog.assay",
                "org.apache.iceberg.spark.SparkCatalog",
                "spark.sql.catalog.assay.type",
                "rest",
                "spark.sql.catalog.assay.uri",
                stack.url("query-service") + "/iceberg",
                "spark.sql.catalog.assay.token",
                stack.token("analyst", "--layers", "silver"));
    }

    private static List<String> spark(String sql) {
        return SparkServer.shared().rows(settings, sql);
    }

    @Test
    void itListsWhatItsRoleMayRead() {
        assertThat(spark("SHOW NAMESPACES IN assay")).containsExactly("silver");
        assertThat(spark("SHOW TABLES IN assay.silver LIKE 'cranes*'"))
                .containsExactlyInAnyOrder("silver|cranes|false", "silver|cranes_v1|false");
        assertThatThrownBy(() -> spark("SELECT * FROM assay.bronze.cranes"))
                .hasMessageContaining("may not read bronze.cranes");
    }

    @Test
    void itReadsTheRowsOfEachVersionAndChangesNothing() {
        assumeFalse(
                Stack.send(stack.request(stack.url("query-service") + "/iceberg/v1/config"))
                        .body()
                        .contains("s3.endpoint"),
                "The tests' Spark has no client for S3");
        assertThatThrownBy(() -> spark("DROP TABLE assay.silver.cranes")).hasMessageContaining("does not support");
        assertThat(spark("SELECT id, tons FROM assay.silver.cranes ORDER BY id"))
                .containsExactly("1|10", "2|25", "3|30");
        // Its delete file also keeps the deleted row.
        assertThat(spark("SELECT id, loads[0] FROM assay.silver.lifts WHERE id > 1 ORDER BY id"))
                .containsExactly("2|25", "3|30");
        String first = spark(
                        "SELECT snapshot_id FROM assay.silver.cranes.snapshots WHERE summary['assay.batch-id'] = '1'")
                .get(0);
        assertThat(spark("SELECT id, tons FROM assay.silver.cranes VERSION AS OF " + first + " ORDER BY id"))
                .containsExactly("1|10", "2|20");
    }
}
