package dev.assay.e2e;

import static dev.assay.e2e.SharedStack.stack;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The tables are plain Iceberg: PyIceberg reads the rows that Assay reads. */
@OnSharedStack
class SecondReaderIT {
    private static final String[] COLUMNS = {
        "name: id, logicalType: integer, primaryKey: true",
        "name: price, logicalType: number, physicalType: 'DECIMAL(10,2)'",
        "name: day, logicalType: date",
        "name: seen, logicalType: timestamp",
        "name: sold, logicalType: boolean",
        "name: box, logicalType: object, properties: [{name: sizes, logicalType: array, items: {logicalType: integer}}]",
        "name: note, logicalType: string"
    };

    @Test
    void afterUpdatesACompactionAndANewVersionOfTheContract() {
        Path python = Needs.pyIceberg();
        Path project = stack.project("items", List.of(COLUMNS).subList(0, 6).toArray(String[]::new));
        stack.write(
                "items/gold/item_totals.sql",
                "SELECT sold, count(*) AS items, sum(price) AS total FROM silver.items GROUP BY sold");
        stack.assay("apply", project).exits(0);
        for (int batch = 1; batch <= 3; batch++) {
            StringBuilder csv = new StringBuilder("id,price,day,seen,sold,box,note\nbad,,,,,,\n");
            for (int id = 0; id < 200; id += batch) {
                csv.append("%d,%d.25,2026-08-2%d,2026-08-20T10:00:00+0%d:00,%b,\"{\"\"sizes\"\": [%d]}\",Ü%d\n"
                        .formatted(id + batch, batch, batch, batch, id % 2 == 0, id, batch));
            }
            stack.load("items", csv.toString()).exits(0);
        }
        assertThat(stack.rows("SELECT count(DISTINCT _batch_id), count(*) FROM silver.items"))
                .containsExactly("3,201");
        assertSameRows(python);

        String versions = stack.assay("lineage", "gold.item_totals", "--version", "latest")
                .exits(0)
                .out();
        assertThat(stack.assay("maintain").exits(0).out())
                .containsPattern("silver.items_v1 +5 +1 +3\n")
                .containsPattern("bronze.items +3 +1 +3\n");
        assertThat(stack.assay("lineage", "gold.item_totals", "--version", "latest")
                        .out())
                .isEqualTo(versions);
        assertSameRows(python);

        stack.write("items/contracts/items.yaml", Stack.contract("items", "1.0.1", "status: active", COLUMNS));
        stack.assay("apply", project).exits(0).says("built from bronze");
        stack.load("items", "id,price,day,seen,sold,box,note\n1,,,,,,last\n")
                .exits(0)
                .says("1 updated");
        assertSameRows(python);
    }

    /** A timestamp and a decimal are compared as the text that Python makes of them. */
    private static void assertSameRows(Path python) {
        Map.of(
                        "bronze.items", "_ingested_at::TIMESTAMP::VARCHAR AS _ingested_at",
                        "silver.items", "price::VARCHAR AS price, seen::TIMESTAMP::VARCHAR AS seen",
                        "quarantine.items", "id AS id",
                        "gold.item_totals", "total::VARCHAR AS total")
                .forEach((table, asText) -> {
                    String metadata = stack.assay("describe", table, "--json")
                            .exits(0)
                            .json()
                            .path("metadata_location")
                            .asText();
                    Path script = Stack.ROOT.resolve("e2e/src/test/resources/read_table.py");
                    String theirs = Result.of(
                                    List.of(python.toString(), script.toString(), metadata),
                                    LakeFiles.forPyIceberg(),
                                    stack.folder)
                            .exits(0)
                            .out();
                    JsonNode ours = stack.assay("query", "--json", "SELECT * REPLACE (" + asText + ") FROM " + table)
                            .exits(0)
                            .json();
                    String inUtc = theirs.replaceAll("(\\.[0-9]*?[1-9])0*\\+00:00|\\+00:00", "$1");
                    assertThat(new Result(0, inUtc, "").json())
                            .as(table)
                            .isNotEmpty()
                            .containsExactlyInAnyOrderElementsOf(ours);
                });
    }
}
