package dev.assay.e2e;

import static dev.assay.e2e.SharedStack.stack;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Partitioned tables and an incremental model, as Assay and PyIceberg see them. */
@OnSharedStack
class PartitionsIT {
    private static final String HEADER = "id,sold_at,shop,amount\n";
    private static final String DAILY =
            "SELECT sold_at::DATE AS sold_on, sum(amount)::BIGINT AS total\nFROM silver.tills GROUP BY 1\n";
    private static final String[] FILTERS = {
        "id >= 0",
        "sold_at >= '2026-05-02T00:00:00+00:00' AND sold_at < '2026-05-03T00:00:00+00:00'",
        "sold_at IS NULL",
        "shop = 'Åre/1'",
        "id = 7"
    };

    private final Path project = stack.folder.resolve("tills");

    @Test
    void partitionsAreRecomputedChangedAndReadByAnotherEngine() {
        Path python = Needs.pyIceberg();
        tills("1.0.0", "[day(amount)]");
        stack.assay("apply", project)
                .exits(1)
                .says("contracts/tills.yaml:6: error: partitionBy day(amount) needs a date");

        tills("1.0.0", "[day(sold_at), bucket(2, id)]");
        model("1.0.0", DAILY + "LIMIT 3", "sold_on", "date");
        stack.assay("apply", project)
                .exits(1)
                .says("gold/till_days.sql:3: error: gold.till_days cannot be incremental", "LIMIT");
        model("1.0.0", DAILY, "sold_on", "date");
        stack.assay("apply", project).exits(0).says("It is incremental.");

        StringBuilder csv = new StringBuilder(HEADER);
        for (int id = 0; id < 60; id++) {
            csv.append("%d,2026-05-0%dT23:30:00Z,%s,%d\n".formatted(id, 2 + id % 3, id % 5 == 0 ? "Åre/1" : "b", id));
        }
        stack.load("tills", csv.toString()).exits(0).says("recomputed whole, since this is its first build");
        stack.load("tills", HEADER + "0,,Åre/1,1\n3,2026-05-01T10:00:00Z,b,2\n6,2026-05-02T01:00:00Z,b,3\n")
                .exits(0)
                .says(
                        "gold.till_days: built, 5 rows; incremental, 3 added and 1 removed in sold_on=NULL, sold_on=2026-05-01, sold_on=2026-05-02\n");
        assertThat(stack.rows("FROM gold.till_days")).containsExactlyInAnyOrderElementsOf(stack.rows(DAILY));
        stack.assay("describe", "silver.tills").exits(0).says("day(sold_at), bucket(2, id)");
        assertSameRows(python, "silver.tills", "id, shop, amount", FILTERS);
        assertThat(assertSameRows(python, "gold.till_days", "sold_on, total", "total > 0", "sold_on = '2026-05-02'"))
                .containsExactly(6, 2);

        tills("1.1.0", "[truncate(1, shop), month(sold_at)]");
        stack.assay("apply", project).exits(0).says("built from bronze", "incremental, 0 added and 0 removed");
        stack.load("tills", HEADER + "7,2026-05-02T01:00:00Z,Åre/1,9\n").exits(0);
        assertSameRows(python, "silver.tills", "id, shop, amount", FILTERS);

        // The table's old partition spec now names a column that is gone.
        model("2.0.0", DAILY.replace("sold_at::DATE AS sold_on", "shop"), "shop", "string");
        stack.assay("apply", project).exits(0);
        assertThat(assertSameRows(python, "gold.till_days", "shop, total", "total > 0", "shop = 'Åre/1'"))
                .containsExactly(2, 1);
    }

    @Test
    void aRowGroupWithANanOrALongTextIsNotSkipped() {
        Path python = Needs.pyIceberg();
        stack.write("bounds/gold/unbounded.sql", """
                SELECT range AS id,
                       CASE range WHEN 200000 THEN 'nan'::DOUBLE WHEN 200001 THEN 99 ELSE 1 END AS ratio,
                       CASE range WHEN 200000 THEN repeat('語', 90) WHEN 200001 THEN 'z' ELSE 'a' END AS note
                FROM range(250000)
                """);
        stack.assay("apply", stack.folder.resolve("bounds")).exits(0);

        assertSameRows(python, "gold.unbounded", "id", "ratio = 99", "note = 'z'");
    }

    /** Returns how many files PyIceberg planned under each filter. */
    private static List<Integer> assertSameRows(Path python, String table, String columns, String... filters) {
        String metadata = stack.assay("describe", table, "--json")
                .exits(0)
                .json()
                .path("metadata_location")
                .asText();
        Path list = stack.write("filters.txt", String.join("\n", filters));
        Path script = Stack.ROOT.resolve("e2e/src/test/resources/scan_filtered.py");
        JsonNode scans = Result.of(
                        List.of(python.toString(), script.toString(), metadata, columns, list.toString()),
                        LakeFiles.forPyIceberg(),
                        stack.folder)
                .exits(0)
                .json();
        List<Integer> files = new ArrayList<>();
        for (int i = 0; i < filters.length; i++) {
            JsonNode ours = stack.assay(
                            "query", "--json", "SELECT " + columns + " FROM " + table + " WHERE " + filters[i])
                    .exits(0)
                    .json();
            assertThat(scans.get(i).path("rows")).as(filters[i]).isNotEmpty().containsExactlyInAnyOrderElementsOf(ours);
            files.add(scans.get(i).path("files").asInt());
        }
        return files;
    }

    private static void tills(String version, String partitionBy) {
        stack.write("tills/contracts/tills.yaml", """
                apiVersion: v3.1.0
                kind: DataContract
                id: test.tills
                version: %s
                schema:
                  - customProperties: [{property: partitionBy, value: %s}]
                    name: tills
                    properties:
                      - {name: id, logicalType: integer, primaryKey: true}
                      - {name: sold_at, logicalType: timestamp}
                      - {name: shop, logicalType: string}
                      - {name: amount, logicalType: integer}
                status: active
                """.formatted(version, partitionBy));
    }

    private static void model(String version, String sql, String column, String type) {
        stack.write("tills/gold/till_days.sql", sql);
        stack.write("tills/gold/till_days.yaml", """
                apiVersion: v3.1.0
                kind: DataContract
                id: test.till_days
                version: %1$s
                status: active
                schema:
                  - name: till_days
                    customProperties:
                      - {property: materialized, value: incremental}
                      - {property: partitionBy, value: %2$s}
                    properties:
                      - {name: %2$s, logicalType: %3$s}
                      - {name: total, logicalType: integer}
                """.formatted(version, column, type));
    }
}
