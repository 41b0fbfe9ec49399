package dev.assay.e2e;

import static dev.assay.e2e.SharedStack.stack;

import dev.assay.core.Folders;
import java.nio.file.Path;

/**
 * What the console's tests look at, and do not change. The second batch of fares is blocked, and its texts try to be HTML.
 * Major 1 is deprecated, and 3 is a draft. One model is blocked by its own check, and one is changed in an environment.
 */
final class Fares {
    static final String MARKUP = "<img src=x onerror=alert(1)>";

    private static String blockedRun;

    private Fares() {}

    /** Sets them up, the first time. */
    static String blockedRun() {
        if (blockedRun == null) {
            setUp();
        }
        return blockedRun;
    }

    static void makeEnvironment() {
        blockedRun();
        stack.write("fares/gold/fare_total.sql", "SELECT sum(price) * 2 AS total FROM silver.fares");
        stack.assay("apply", stack.folder.resolve("fares"), "--env", "fare-review")
                .exits(0);
    }

    /** Other tests expect a lake with no environment. */
    static void dropEnvironment() {
        stack.assay("env", "drop", "fare-review").exits(0);
    }

    private static void setUp() {
        Path project = stack.folder.resolve("fares");
        stack.write("fares/gold/fare_total.sql", "SELECT sum(price) AS total FROM silver.fares -- " + MARKUP);
        stack.write("fares/gold/fare_count_with_a_very_long_name.sql", "SELECT count(*) AS n FROM silver.fare_zones");
        stack.write(
                "fares/gold/fare_count_with_a_very_long_name.yaml",
                Stack.contract(
                        "fare_count_with_a_very_long_name",
                        "1.0.0",
                        "status: active\nteam: {name: team-planning}",
                        "name: n, logicalType: integer, quality: [{name: few_zones, type: sql, query: 'SELECT max(n) * 1111 FROM {object}', mustBeLessThan: 2000}]"));
        stack.write(
                "fares/contracts/zones.yaml",
                Stack.contract("fare_zones", "1.0.0", "status: active", "name: id, logicalType: integer"));
        stack.write("fares/assay.yaml", """
                consumers: [{name: fare-auditors, reads: [gold.fare_total]}]
                sources: [{name: fare_drop, dataset: fares, folder: drop}]
                """);
        Folders.create(project.resolve("drop"));
        apply("1.0.0", "active", "");
        stack.write("fares-delivery/fares.csv", "id,price,class\n1,10,first\n2,20,second\n");
        stack.write("fares-delivery/fare_zones.csv", "id\n1\n");
        stack.assay("deliver", stack.folder.resolve("fares-delivery")).exits(0);
        apply("2.0.0", "active", ", required: true");
        apply("3.0.0", "draft", ", required: true, unique: true");
        stack.load("fare_zones", "id\n2\n3\n").exits(1);
        blockedRun = stack.load(
                        "fares@1", "id,price,class\n3," + MARKUP + ",first\n4,it's,\"third \"\n5,5,first\n", "--json")
                .exits(1)
                .json()
                .path("run_id")
                .asText();
    }

    private static void apply(String version, String status, String moreOfPrice) {
        stack.write(
                "fares/contracts/c.yaml",
                Stack.contract(
                        "fares",
                        version,
                        "status: " + status + "\nteam: {name: '" + MARKUP
                                + "'}\nslaProperties: [{property: latency, value: 1, unit: d}]",
                        "name: id, logicalType: integer, primaryKey: true",
                        "name: price, logicalType: integer" + moreOfPrice,
                        "name: class, logicalType: string, logicalTypeOptions: {enum: [first, second]}"));
        stack.assay("apply", stack.folder.resolve("fares")).exits(0);
    }
}
