package dev.assay.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

@OnSharedStack
class LineageIT {
    private static Stack stack;
    private static String blockedRun;

    @BeforeAll
    static void load() {
        stack = SharedStack.stack;
        Path project = stack.project(
                "tolls",
                "name: id, logicalType: integer, primaryKey: true",
                "name: zone, logicalType: string",
                "name: fare, logicalType: integer, customProperties: [{property: sourceName, value: 'Price \"<b>/%'}]");
        stack.write(
                "tolls/gold/zone_fares.sql",
                "WITH paid AS (FROM silver.tolls WHERE id > 0) SELECT zone, sum(fare) AS total FROM paid GROUP BY ALL");
        stack.write("tolls/assay.yaml", "consumers: [{name: transit, reads: [gold.zone_fares]}]");
        stack.assay("apply", project).exits(0);
        Path north = stack.write("data/north.csv", "id,zone,\"Price \"\"<b>/%\"\n1,n,5\n2,n,6\n");
        Path south = stack.write("data/south.csv", "id,zone,\"Price \"\"<b>/%\"\n3,\"s\ns\",7\n4,s,8\n");
        stack.assay("load", "tolls", north, south).exits(0);
        blockedRun = runOf(stack.load("tolls", "id,zone\nsecret,n\n", "--json").exits(1));
    }

    @Test
    void aGoldColumnLeadsBackToItsSourceAndABronzeOneOnToItsConsumer() {
        assertThat(stack.assay("lineage", "gold.zone_fares.total", "--direct")
                        .exits(0)
                        .out())
                .isEqualTo("""
                gold.zone_fares.total
                └─ silver.tolls_v1.fare  aggregated
                   └─ bronze.tolls.Price "<b>/%  transformed
                      └─ files loaded into tolls
                """);
        assertThat(stack.assay("lineage", "gold.zone_fares.zone").exits(0).out())
                .isEqualTo("""
                gold.zone_fares.zone
                ├─ silver.tolls_v1.zone  copied
                │  ├─ bronze.tolls.zone  copied
                │  │  └─ files loaded into tolls
                │  └─ rows of silver.tolls_v1
                │     └─ bronze.tolls.id  group
                │        └─ files loaded into tolls
                └─ rows of gold.zone_fares
                   ├─ silver.tolls_v1.id  filter
                   │  └─ bronze.tolls.id  transformed  (see above)
                   └─ silver.tolls_v1.zone  group  (see above)
                """);
        stack.assay("lineage", "bronze.tolls.Price \"<b>/%", "--downstream")
                .exits(0)
                .says("gold.zone_fares.total  aggregated", "consumer transit");
        stack.assay("lineage", "gold.zone_fares.total", "--format", "mermaid")
                .exits(0)
                .says("flowchart LR", "[\"bronze.tolls.Price #34;#60;b#62;#47;#37;\"]", "-.->|\"group\"|");
        assertThat(stack.assay("lineage", "--json")
                        .exits(0)
                        .json()
                        .path("nodes")
                        .findValuesAsText("id"))
                .contains("source:tolls:upload", "quarantine.tolls_v1", "gold.daily_revenue", "consumer:transit");
        stack.assay("lineage", "gold.zone_fares.totl").exits(2).says("Did you mean total?");
    }

    @Test
    void aVersionNamesItsInputsAndARowItsFile() {
        JsonNode silver = stack.assay("lineage", "gold.zone_fares", "--version", "1", "--json")
                .exits(0)
                .json()
                .at("/upstream/0");
        assertThat(silver.path("snapshot_id"))
                .isEqualTo(stack.assay("lineage", "silver.tolls", "--version", "1", "--json")
                        .json()
                        .at("/version/snapshot_id"));
        assertThat(silver.path("batches")).hasToString("[{\"first\":1,\"last\":1}]");
        stack.assay("lineage", "gold.zone_fares", "--version", "latest")
                .exits(0)
                .says("contract 1.0.0, batch");

        JsonNode rows = stack.assay("lineage", "silver.tolls", "--where", "id IN (2, 4)", "--json")
                .exits(0)
                .json();
        assertThat(rows)
                .map(row -> row.path("row") + " " + row.at("/file/name").asText() + " " + row.path("row_in_file"))
                .containsExactly("2 north.csv 2", "4 south.csv 2");
        stack.assay("lineage", "gold.zone_fares", "--where", "true").exits(2).says("is a model");
    }

    @Test
    void aLoadEndsWhileTheEndpointHangsAndItsEventsComeOnceThatIsBack() {
        LineageEndpoint endpoint = SharedStack.lineage;
        String run;
        endpoint.hang();
        try {
            run = runOf(stack.load("tolls", "id,zone\n9,w\n", "--json").exits(0));
            await().atMost(Duration.ofSeconds(60)).until(() -> endpoint.unanswered() > 0);
            assertThat(endpoint.eventsOf(run)).isEmpty();
        } finally {
            endpoint.recover();
        }
        Map<String, JsonNode> events = ended(run, "COMPLETE promote.tolls");
        assertThat(events.keySet())
                .containsExactly(
                        "START promote.tolls",
                        "START bronze.tolls",
                        "COMPLETE bronze.tolls",
                        "START silver.tolls_v1",
                        "COMPLETE silver.tolls_v1",
                        "START silver.tolls_v1.checks",
                        "COMPLETE silver.tolls_v1.checks",
                        "START gold.zone_fares",
                        "COMPLETE gold.zone_fares",
                        "START gold.zone_fares.copy",
                        "COMPLETE gold.zone_fares.copy",
                        "COMPLETE promote.tolls");
        JsonNode gold = events.get("COMPLETE gold.zone_fares");
        assertThat(gold.at("/run/facets/parent/run/runId"))
                .isEqualTo(events.get("START promote.tolls").at("/run/runId"));
        String folder = gold.at("/inputs/0/name").asText();
        assertThat(stack.assay("describe", "silver.tolls", "--json")
                        .json()
                        .findValue("metadata_location")
                        .asText())
                .contains(folder + "/metadata/");
        assertThat(gold.at("/inputs/0/facets/symlinks/identifiers/0/name").asText())
                .isEqualTo("silver.tolls_v1");
        JsonNode copy = events.get("COMPLETE gold.zone_fares.copy").at("/outputs/0");
        assertThat(copy.path("namespace").asText()).matches("postgres://127.0.0.1:[0-9]+");
        assertThat(copy.path("name").asText()).isEqualTo("assay.gold.zone_fares");
        assertThat(gold.at("/outputs/0/facets/schema/fields").findValuesAsText("name"))
                .containsExactly("zone", "total");
        JsonNode total = gold.at("/outputs/0/facets/columnLineage/fields/total/inputFields/0");
        assertThat(total.path("name").asText()).isEqualTo(folder);
        assertThat(total.path("field").asText()).isEqualTo("fare");
        assertThat(total.findValuesAsText("subtype")).containsExactly("AGGREGATION");
    }

    @Test
    void aBlockedBatchFailsItsChecksAndNoValueLeavesTheStack() {
        Map<String, JsonNode> events = ended(blockedRun, "FAIL promote.tolls");
        assertThat(events.get("FAIL silver.tolls_v1").path("outputs"))
                .map(output -> output.at("/facets/symlinks/identifiers/0/name").asText())
                .containsExactly("quarantine.tolls_v1");
        assertThat(events.get("FAIL silver.tolls_v1.checks")
                        .at("/inputs/0/inputFacets/dataQualityAssertions/assertions"))
                .anyMatch(check -> check.path("column").asText().equals("id")
                        && !check.path("success").asBoolean())
                .anyMatch(check -> check.path("assertion").asText().equals("maxRejectedPercent"));
        assertThat(events.toString()).doesNotContain("secret", "gold.");
    }

    private static Map<String, JsonNode> ended(String run, String last) {
        Map<String, JsonNode> events = new LinkedHashMap<>();
        await().atMost(Duration.ofSeconds(90)).until(() -> {
            SharedStack.lineage
                    .eventsOf(run)
                    .forEach(event -> events.put(
                            event.path("eventType").asText() + " "
                                    + event.at("/job/name").asText(),
                            event));
            return events.containsKey(last);
        });
        return events;
    }

    private static String runOf(Result load) {
        return load.json().path("run_id").asText();
    }
}
