package dev.assay.e2e;

import static dev.assay.e2e.SharedStack.stack;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** One project's seeds, macros and variables through apply, an environment and a selection. */
@OnSharedStack
class ProjectFilesIT {
    private static final String TOTAL = "FROM gold.fare_total";

    private static Result apply(Object... options) {
        return stack.assay(Stream.concat(Stream.of("apply", stack.folder.resolve("fares")), Stream.of(options))
                .toArray());
    }

    private static void write(String path, String content) {
        stack.write("fares/" + path, content);
    }

    @Test
    void aSeedIsItsDatasetsWholeContent() {
        stack.write(
                "tolls/contracts/tolls.yaml",
                Stack.contract("tolls", "1.0.0", "status: active", "name: n, logicalType: integer"));
        stack.write("tolls/gold/toll_sum.sql", "SELECT count(*) AS rows, sum(n) AS n FROM silver.tolls");
        Path tolls = stack.folder.resolve("tolls");
        for (List<String> step : List.of(
                List.of("n\n", "0", "0,"),
                List.of("n\n2\n2\n", "0", "2,4"),
                List.of("n\nx\n", "1", "2,4"),
                List.of("n\n", "0", "0,"))) {
            stack.write("tolls/seeds/tolls.csv", step.get(0));
            stack.assay("apply", tolls).exits(Integer.parseInt(step.get(1)));
            assertThat(stack.rows("FROM gold.toll_sum")).containsExactly(step.get(2));
        }
        stack.assay("apply", tolls).exits(0).says("unchanged  seed tolls");

        stack.load("tolls", "n\n7\n").exits(0);
        stack.assay("apply", tolls).exits(1).says("came another way", "assay revert tolls 5");

        Path saved = stack.folder.resolve("tolls.parquet");
        stack.assay("query", "FROM gold.toll_sum", "--output", saved).exits(0);
        stack.assay("query", "SELECT error('late')", "--output", saved).exits(2);
        stack.assay("query", "FROM gold.toll_sum", "--format", "xlsx").exits(2).says("--output");
        stack.assay("contract", "infer", saved).exits(0).says("name: rows");
    }

    @Test
    void aPromotionBringsEveryChangeWithProductionsValues() {
        String overrides = "\nenvironments: {'fares-*': {vars: {rate: 2, tip: 1000}}}";
        write("assay.yaml", "vars: {rate: 2, tip: 0}" + overrides);
        write("seeds/fares.csv", "id,fare\n1,5\n");
        write("macros/money.sql", "CREATE MACRO gross(x) AS x * var('rate');");
        write("gold/fare_gross.sql", "SELECT gross(fare) AS g FROM silver.fares");
        write("gold/fare_tip.sql", "SELECT var('tip') AS t FROM silver.fares");
        write("gold/fare_total.sql", "SELECT g + t AS total FROM gold.fare_gross, gold.fare_tip");
        apply("--select", "fare_total").exits(1).says("+gold.fare_total");
        apply("--select", "+fare_total").exits(0);
        assertThat(stack.rows(TOTAL)).containsExactly("10");

        // The override hides the new rate, and only the environment has another tip.
        write("assay.yaml", "vars: {rate: 3, tip: 0}" + overrides);
        write("seeds/fares.csv", "id,fare,extra\n1,5,100\n");
        stack.assayWith(
                        Map.of("ASSAY_TOKEN", stack.token("developer")),
                        "",
                        "apply",
                        stack.folder.resolve("fares"),
                        "--env",
                        "fares-0")
                .exits(0)
                .says("takes no batch: seeds/fares.csv");
        stack.assay("env", "drop", "fares-0").exits(0);
        apply("--env", "fares-1", "--select", "gold").exits(0);
        stack.assay("query", "--env", "fares-1", TOTAL).says("1010");
        stack.assay("env", "promote", "fares-1").exits(0);
        assertThat(stack.rows(TOTAL)).containsExactly("15");

        write("gold/fare_gross.sql", "SELECT gross(coalesce(fare + extra, error('no extra'))) AS g FROM silver.fares");
        apply().exits(0).says("seeds/fares.csv first", "unchanged  model gold.fare_tip");
        assertThat(stack.rows(TOTAL)).containsExactly("315");
    }
}
