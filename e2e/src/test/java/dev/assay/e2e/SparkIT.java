package dev.assay.e2e;

import static dev.assay.storage.LocalFileIO.pathOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.core.Json;
import dev.assay.engine.spark.SparkServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The services load the optional module from its folder, and a project that asks for Spark runs there. */
@OnSharedStack
class SparkIT {
    private static final String CONTRACT = """
            dataContractSpecification: 1.1.0
            id: test.%1$s
            info: {title: %1$s, version: 1.0.0}
            models:
              %1$s:
                config: {engine: spark, maxRejectedPercent: 50}
                fields: {%2$s}
            """;

    private final Stack stack = SharedStack.stack;

    @Test
    void aDatasetAndAModelRunOnSparkAndWhatCannotIsRefused() throws IOException {
        assumeFalse(LakeFiles.ON_S3, "The tests' Spark has no connector for S3");
        SparkServer.shared();
        stack.write(
                "sparks/contracts/sparks.yaml",
                CONTRACT.formatted("sparks", "id: {type: long, primaryKey: true}, heat: {type: long}"));
        stack.write("sparks/gold/spark_heat.yaml", CONTRACT.formatted("spark_heat", "heat: {type: long}"));
        stack.write("sparks/gold/spark_heat.sql", "SELECT\n  product(heat)::BIGINT AS heat FROM silver.sparks");
        Path project = stack.folder.resolve("sparks");
        Result refused = stack.assay("apply", project).exits(1);
        assertThat(refused.out() + refused.err())
                .contains("spark_heat.sql:2", "cannot run on Spark, since it has the function product");

        stack.write("sparks/gold/spark_heat.sql", "SELECT sum(heat) AS heat FROM silver.sparks");
        stack.assay("apply", project).exits(0);
        assertThat(stack.load("sparks", "id,heat\n1,5\n2,warm\n3,7\n3,8\n")
                        .exits(0)
                        .out())
                .contains("2 inserted, 1 superseded, 1 rejected", "not an integer");
        assertThat(stack.rows("FROM gold.spark_heat")).containsExactly("13");
        for (String table : List.of("bronze.sparks", "silver.sparks", "quarantine.sparks", "gold.spark_heat")) {
            assertThat(Json.read(Files.readString(pathOf(metadataOf(table))), JsonNode.class)
                            .findValuesAsText("assay.engine"))
                    .as(table)
                    .containsExactly("spark");
        }
    }

    private String metadataOf(String table) {
        return stack.assay("describe", table, "--json")
                .exits(0)
                .json()
                .path("metadata_location")
                .asText();
    }
}
