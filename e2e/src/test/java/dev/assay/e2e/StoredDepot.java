package dev.assay.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The part of a stored home that 0.1.0 could not make: a seed, a renamed dataset, a replaced batch, settled rejects,
 * profiles, a publish group, a model's history and an environment.
 */
final class StoredDepot {
    private static final Path PROJECT = StoredHome.PLACE.resolve("depot");
    private static final String HEADER = "id,zone,grams\n";
    private static final String WEIGHTS =
            "SELECT name, sum(grams)::BIGINT %s AS grams FROM silver.%s JOIN silver.zones USING (zone) GROUP BY name";

    private StoredDepot() {}

    static boolean isThere() {
        return Files.exists(PROJECT);
    }

    static void make(Stack stack) {
        stack.write(PROJECT + "/seeds/zones.csv", "zone,name\n1,north\n2,south\n");
        stack.write(PROJECT + "/assay.yaml", "models: {gold: {publishGroup: depot}}");
        stack.write(
                PROJECT + "/gold/weights.yaml",
                Stack.contract("weights", "1.0.0", "status: active", "name: name, primaryKey: true", "name: grams")
                        + "    customProperties: [{property: history, value: true}]\n");
        apply(stack, "packets", "1.0.0", "");
        for (int day = 1; day <= 7; day++) {
            stack.load("packets", day(day, 10)).exits(0);
        }
        stack.load("packets", day(7, 12), "--replaces", "7").exits(0);
        stack.load("packets", day(8, 10) + "1,2,heavy\n2,2,light\n").exits(0);
        Path corrected = stack.write("corrected.csv", "_batch_id,_row,grams\n9,41,11\n");
        stack.assay("quarantine", "fix", "packets", corrected).exits(0);
        stack.assay("quarantine", "dismiss", "packets", "--batch", 9, "--row", 42, "--reason", "a test")
                .exits(0);
        apply(stack, "parcels", "1.1.0", "    customProperties: {renamedFrom: packets}\n");
        stack.write(PROJECT + "/gold/weights.sql", WEIGHTS.formatted("* 2", "parcels"));
        stack.assay("apply", PROJECT, "--env", "doubled").exits(0);
    }

    static void assertThatItIsWhole(Stack stack) {
        assertThat(stack.rows("FROM gold.weights ORDER BY name")).containsExactly("north,3280", "south,11");
        assertThat(stack.rows("SELECT count(*) FROM gold.weights_history WHERE name = 'north'"))
                .containsExactly("9");
        assertThat(stack.rows("FROM quarantine.parcels")).isEmpty();
        stack.assay("query", "FROM silver.packets").exits(2).says("parcels");
        stack.assay("env", "diff", "doubled").exits(0).says("3291", "6582");
        stack.load("parcels", day(9, 10_000)).exits(1).says("times larger");
        stack.load("parcels", day(10, 10)).exits(0);
        stack.assay("env", "promote", "doubled").exits(0);
        assertThat(stack.rows("FROM gold.weights ORDER BY name")).containsExactly("north,7360", "south,22");
        stack.assay("rebuild", "silver.parcels").exits(0);
        assertThat(stack.rows("FROM gold.parcel_count")).containsExactly("361");
    }

    private static void apply(Stack stack, String dataset, String version, String more) {
        String contract = Stack.contract(
                dataset,
                version,
                "status: active",
                "name: id, logicalType: integer, primaryKey: true",
                "name: zone, logicalType: integer",
                "name: grams, logicalType: integer");
        stack.write(PROJECT + "/contracts/c.yaml", contract.replace("test." + dataset, "stored.depot") + more);
        stack.write(PROJECT + "/gold/weights.sql", WEIGHTS.formatted("", dataset));
        stack.write(PROJECT + "/gold/parcel_count.sql", "SELECT count(*) AS n FROM silver." + dataset);
        stack.assay("apply", PROJECT).exits(0);
    }

    /** Enough rows to be measured. */
    private static String day(int day, int grams) {
        return IntStream.range(0, 40)
                .mapToObj(row -> (day * 100 + row) + ",1," + grams + "\n")
                .collect(Collectors.joining("", HEADER, ""));
    }
}
