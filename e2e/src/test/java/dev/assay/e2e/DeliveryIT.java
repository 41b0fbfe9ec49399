package dev.assay.e2e;

import static dev.assay.e2e.SharedStack.inbox;
import static dev.assay.e2e.SharedStack.lineage;
import static dev.assay.e2e.SharedStack.stack;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** One delivery's way through every command that acts on it. */
@OnSharedStack
class DeliveryIT {
    private static final String ID = "name: id, logicalType: integer, primaryKey: true";
    private static final String COUNTS =
            "SELECT (SELECT count(*) FROM silver.wards), (SELECT count(*) FROM silver.beds), (FROM gold.bed_count)";

    private static void apply(String version, String bedSettings) {
        String header = "status: active\nsupport: [{channel: alerts, url: '" + inbox.url("wards") + "'}]";
        stack.write("clinic/contracts/wards.yaml", Stack.contract("wards", "1.0.0", header, ID));
        stack.write(
                "clinic/contracts/beds.yaml",
                Stack.contract(
                                "beds",
                                version,
                                "status: active",
                                ID,
                                "name: ward, logicalType: integer, relationships: [{to: wards.id}]")
                        + "    customProperties: [" + bedSettings + "]\n");
        stack.write(
                "clinic/gold/bed_count.sql",
                "SELECT count(*) AS n FROM silver.beds b JOIN silver.wards w ON b.ward = w.id");
        stack.write("clinic/assay.yaml", "sources: [{name: clinic, deliveries: in, settle: PT0S}]");
        stack.assay("apply", stack.folder.resolve("clinic")).exits(0);
    }

    @Test
    void aDeliveryIsPublishedBlockedMendedAndRevertedAsOne() {
        apply("1.0.0", "");
        stack.write("monday/Wards.csv", "id\n1\n2\n");
        stack.write("monday/beds/part-0.csv", "id,ward\n1,1\n");
        Path beds = stack.write("monday/beds/part-1.csv", "id,ward\n2,2\n");
        Path monday = stack.folder.resolve("monday");
        Map<String, String> stranger = Map.of("ASSAY_TOKEN", stack.token("producer", "--datasets", "wards"));
        Map<String, String> producer = Map.of("ASSAY_TOKEN", stack.token("producer", "--datasets", "wards,beds"));

        stack.assay("deliver", "wards=" + beds, "bedz=" + beds).exits(2).says("is for no known dataset");
        stack.assayWith(stranger, "", "deliver", monday).says("may not");
        JsonNode run = stack.assayWith(producer, "", "deliver", monday, "--json")
                .exits(0)
                .json();

        assertThat(stack.rows(COUNTS)).containsExactly("2,2,2");
        assertThat(run.path("models")).hasSize(1);
        String runId = run.path("run_id").asText();
        assertThat(stack.assayWith(stranger, "", "runs", runId, "--json")
                        .json()
                        .path("verdicts")
                        .findValuesAsText("dataset"))
                .containsExactly("wards");
        stack.assayWith(Map.of("ASSAY_TOKEN", stack.token("producer", "--datasets", "other")), "", "runs", runId)
                .says("may not see run");
        stack.assay("runs", "--dataset", "beds").says(runId);
        stack.assay("deliver", monday).exits(0).says("already loaded");
        await().until(() -> lineage.eventsOf(runId).toString().contains("bronze.beds"));

        stack.write("clinic/in/tuesday/wards.csv", "id\n3\n");
        stack.write("clinic/in/tuesday/beds.csv", "id,ward\nx,3\n");
        stack.write("clinic/in/tuesday/_SUCCESS", "");
        stack.assay("source", "run", "clinic").exits(1).says("blocked  wards, batch 2", "--replaces 2");
        assertThat(stack.rows(COUNTS)).containsExactly("2,2,2");
        assertThat(inbox.first("wards", "batch.blocked")).contains("silver.beds_v1 (batch 2)");

        stack.load("beds", "id,ward\n3,3\n", "--replaces", "2").exits(0).says("published  wards, batch 2");
        assertThat(stack.rows(COUNTS)).containsExactly("3,3,3");

        stack.assay("revert", "wards@1", 2).exits(2).says("reverted whole");
        stack.assay("revert", "wards", 2).exits(0).says("reverted  beds, batch 3");
        assertThat(stack.rows(COUNTS)).containsExactly("2,2,2");

        List<String> wednesday = List.of(
                "wards=" + stack.write("wednesday/w.csv", "id\n4\n"),
                "beds=" + stack.write("wednesday/b.csv", "id~ward\n4~4\n"));
        String blocked = stack.assay("deliver", wednesday.get(0), wednesday.get(1), "--json")
                .exits(1)
                .json()
                .path("run_id")
                .asText();
        apply("1.1.0", "{property: delimiter, value: '~'}");
        stack.assay("retry", blocked).exits(0).says("published  wards, batch 3", "published  beds, batch 5");
        assertThat(stack.rows(COUNTS)).containsExactly("3,3,3");

        stack.write("clinic/in/thursday/wardz.csv", "id\n5\n");
        stack.write("clinic/in/thursday/_SUCCESS", "");
        stack.assay("source", "run", "clinic").exits(2).says("wardz.csv is for no known dataset");
        assertThat(inbox.first("wards", "source.failed")).contains("thursday");
        stack.assay("remove", "source", "clinic").exits(0);
    }
}
