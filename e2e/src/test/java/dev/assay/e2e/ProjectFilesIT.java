package dev.assay.e2e;

import static dev.assay.e2e.SharedStack.stack;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** One project's seeds, macros and variables through apply, an environment and a selection. */
@OnSharedStack
class ProjectFilesIT {
    private static final String TOTAL = "FROM gold.ferry_total";

    private static Result apply(Object... options) {
        return stack.assay(Stream.concat(Stream.of("apply", stack.folder.resolve("ferries")), Stream.of(options))
                .toArray());
    }

    private static void write(String path, String content) {
        stack.write("ferries/" + path, content);
    }

    @Test
    void aSeedIsItsDatasetsWholeContent() {
        stack.write(
                "turnpikes/contracts/turnpikes.yaml",
                Stack.contract("turnpikes", "1.0.0", "status: active", "name: n, logicalType: integer"));
        stack.write("turnpikes/gold/turnpike_sum.sql", "SELECT count(*) AS rows, sum(n) AS n FROM silver.turnpikes");
        Path turnpikes = stack.folder.resolve("turnpikes");
        for (List<String> step : List.of(
                List.of("n\n", "0", "0,"),
                List.of("n\n2\n2\n", "0", "2,4"),
                List.of("n\nx\n", "1", "2,4"),
                List.of("n\n", "0", "0,"))) {
            stack.write("turnpikes/seeds/turnpikes.csv", step.get(0));
            stack.assay("apply", turnpikes).exits(Integer.parseInt(step.get(1)));
            assertThat(stack.rows("FROM gold.turnpike_sum")).containsExactly(step.get(2));
        }
        stack.assay("apply", turnpikes).exits(0).says("unchanged  seed turnpikes");

        stack.load("turnpikes", "n\n7\n").exits(0);
        stack.assay("apply", turnpikes).exits(1).says("came another way", "assay revert turnpikes 5");

        Path saved = stack.folder.resolve("turnpikes.parquet");
        stack.assay("query", "FROM gold.turnpike_sum", "--output", saved).exits(0);
        stack.assay("query", "SELECT error('late')", "--output", saved).exits(2);
        stack.assay("query", "FROM gold.turnpike_sum", "--format", "xlsx")
                .exits(2)
                .says("--output");
        stack.assay("contract", "infer", saved).exits(0).says("name: rows");
    }

    @Test
    void noModelIsBuiltFromASeedsOldRowsUnderItsNewContract() {
        Path levies = stack.folder.resolve("levies");
        BiConsumer<String, String> column = (name, type) -> {
            stack.write(
                    "levies/contracts/levies.yaml",
                    Stack.contract("levies", "1.0.0", "status: draft", "name: " + name + ", logicalType: " + type));
            stack.write("levies/silver/levy_rows.sql", "SELECT " + name + " FROM silver.levies");
            stack.write("levies/gold/levy_sum.sql", "SELECT sum(" + name + ") AS total FROM silver.levy_rows");
            stack.write("levies/gold/nightly/levy_daily.sql", "SELECT sum(" + name + ") AS total FROM silver.levies");
        };
        stack.write("levies/assay.yaml", "models: {gold/nightly: {schedule: '0 3 1 1 *'}}");
        column.accept("fee", "integer");
        stack.write("levies/seeds/levies.csv", "fee\n5\n");
        stack.assay("apply", levies).exits(0);
        stack.assay("rebuild", "gold.levy_daily").exits(0);

        column.accept("price", "integer");
        stack.write("levies/seeds/levies.csv", "price\n7\n");
        stack.assay("apply", levies).exits(0);
        assertThat(stack.rows("FROM gold.levy_sum, gold.levy_daily")).containsExactly("7,7");

        // The contract comes by a promotion, which loads no seed, and then the seed is blocked.
        column.accept("charge", "integer");
        stack.write("levies/seeds/levies.csv", "charge\nx\n");
        stack.assay("apply", levies, "--env", "levies").exits(0);
        stack.assay("env", "promote", "levies").exits(0).says("a seed that is not published yet");
        stack.assay("apply", levies).exits(1);
        stack.assay("rebuild", "gold.levy_daily").says("a seed that is not published yet");
        assertThat(stack.rows("FROM gold.levy_sum, gold.levy_daily")).containsExactly("7,7");

        stack.write("levies/seeds/levies.csv", "charge\n9\n");
        stack.assay("apply", levies).exits(0);
        assertThat(stack.rows("FROM gold.levy_sum, gold.levy_daily")).containsExactly("9,9");
        // One for each file that was published, and so none on NULLs in between.
        assertThat(stack.assay("describe", "gold.levy_sum", "--json").json().path("versions"))
                .hasSize(3);
    }

    @Test
    void aPromotionBringsEveryChangeWithProductionsValues() {
        String overrides = "\nenvironments: {'ferries-*': {vars: {rate: 2, tip: 1000}}}";
        write("assay.yaml", "vars: {rate: 2, tip: 0}" + overrides);
        write("seeds/ferries.csv", "id,fare\n1,5\n");
        write("macros/money.sql", "CREATE MACRO gross(x) AS x * var('rate');");
        write("gold/ferry_gross.sql", "SELECT gross(fare) AS g FROM silver.ferries");
        write("gold/ferry_tip.sql", "SELECT var('tip') AS t FROM silver.ferries");
        write("gold/ferry_total.sql", "SELECT g + t AS total FROM gold.ferry_gross, gold.ferry_tip");
        apply("--select", "ferry_total").exits(1).says("+gold.ferry_total");
        apply("--select", "+ferry_total").exits(0);
        assertThat(stack.rows(TOTAL)).containsExactly("10");

        // The override hides the new rate, and only the environment has another tip.
        write("assay.yaml", "vars: {rate: 3, tip: 0}" + overrides);
        write("seeds/ferries.csv", "id,fare,extra\n1,5,100\n");
        stack.assayWith(
                        Map.of("ASSAY_TOKEN", stack.token("developer")),
                        "",
                        "apply",
                        stack.folder.resolve("ferries"),
                        "--env",
                        "ferries-0")
                .exits(0)
                .says("takes no batch: seeds/ferries.csv");
        stack.assay("env", "drop", "ferries-0").exits(0);
        apply("--env", "ferries-1", "--select", "gold").exits(0);
        stack.assay("query", "--env", "ferries-1", TOTAL).says("1010");
        stack.assay("env", "promote", "ferries-1").exits(0);
        assertThat(stack.rows(TOTAL)).containsExactly("15");

        write(
                "gold/ferry_gross.sql",
                "SELECT gross(coalesce(fare + extra, error('no extra'))) AS g FROM silver.ferries");
        apply().exits(0).says("seeds/ferries.csv first", "unchanged  model gold.ferry_tip");
        assertThat(stack.rows(TOTAL)).containsExactly("315");
    }
}
