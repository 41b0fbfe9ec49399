package dev.assay.e2e;

import static dev.assay.e2e.SharedStack.inbox;
import static dev.assay.e2e.SharedStack.stack;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.core.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** One dataset's day: a load, its repeat, a blocked batch and two files that cannot be read. */
@OnSharedStack
class MonitoringIT {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private static Result beforeAnyLoad;
    private static Result withOldRows;
    private static JsonNode published;
    private static JsonNode failed;

    @BeforeAll
    static void aDay() {
        String header = """
                status: active
                slaProperties: [{property: latency, value: 30, unit: m, element: sensors.seen_at}]
                support: [{channel: alerts, url: '%s'}]""".formatted(inbox.url("sensor-owner"));
        stack.write(
                "sensors/contracts/c.yaml",
                Stack.contract("sensors", "1.0.0", header, "name: seen_at, logicalType: timestamp"));
        stack.write("sensors/gold/sensor_count.sql", "SELECT count(*) AS n FROM silver.sensors");
        stack.assay("apply", stack.folder.resolve("sensors")).exits(0);
        beforeAnyLoad = stack.assay("freshness", "silver.sensors", "--json");

        stack.load("sensors", "seen_at\n2020-01-01T00:00:00Z\n").exits(0);
        withOldRows = stack.assay("freshness");
        inbox.first("sensor-owner", "freshness.breached");

        String recent = "seen_at\n" + Instant.now().minusSeconds(600).toString().substring(0, 19) + "Z\n";
        published = stack.load("sensors", recent, "--json").exits(0).json();
        stack.load("sensors", recent).exits(0).says("already loaded");
        stack.load("sensors", "seen_at\nsoon\n").exits(1);
        failed = stack.load("sensors", "seen_at,Seen_At\n1,2\n", "--json")
                .exits(2)
                .json();
        stack.load("sensors", "seen_at,SEEN_AT\n1,2\n").exits(2);
    }

    /** The lines of a service's log that carry a run's trace id. */
    static List<String> logLines(String service, JsonNode run) {
        try {
            List<String> lines = new ArrayList<>();
            for (String replica : stack.replicasOf(service)) {
                lines.addAll(Files.readAllLines(stack.home.resolve("logs/" + replica + ".log")));
            }
            return lines.stream()
                    .filter(line -> line.contains(run.path("trace_id").asText()))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String metrics(String service) {
        return Stack.send(stack.request(stack.url(service) + "/q/metrics")).body();
    }

    @Test
    void freshnessFollowsTheNewestRowOnAHostInTokyo() {
        assertThat(beforeAnyLoad.exits(0).json().findValuesAsText("state")).containsExactly("empty");
        assertThat(withOldRows.exits(1).out().replaceAll(" +", " "))
                .contains(
                        "bronze.sensors fresh",
                        "silver.sensors_v1 stale 2020-01-01T00:00:00Z 2020-01-01T00:30:00Z",
                        "gold.sensor_count stale",
                        "the newest seen_at is 2020-01-01T00:00:00Z");
        stack.assay("freshness", "gold.sensor_count").exits(0).says("fresh", "from silver.sensors_v1");
        assertThat(inbox.first("sensor-owner", "freshness.recovered")).contains("silver.sensors_v1 is fresh again");

        stack.assay("freshness", "silver.sensors", "--history").exits(0).says("breached", "was in SLA for");
        stack.assay("freshness", "silver.sensor").exits(2).says("Did you mean");
        stack.assay("freshness", "quarantine.sensors").exits(2).says("No contract promises");
    }

    @Test
    void aFailedRunAlertsItsOwner() {
        String runId = failed.path("run_id").asText();

        assertThat(inbox.first("sensor-owner", "run.failed"))
                .contains(
                        "FILE_UNREADABLE",
                        "Seen_At",
                        "Tables affected: silver.sensors_v1, gold.sensor_count.",
                        stack.url("query-service") + "/console/#/runs/" + runId,
                        "Next: assay runs " + runId);
    }

    @Test
    void metricsCountEachRowOnceAndNeedTheToken() {
        await().atMost(PATIENCE)
                .untilAsserted(
                        () -> assertThat(metrics("workflows"))
                                .contains(
                                        "assay_runs_total{dataset=\"sensors\",kind=\"promote\",status=\"failed\"} 2.0",
                                        "assay_runs_total{dataset=\"sensors\",kind=\"promote\",status=\"blocked\"} 1.0",
                                        "assay_rows_total{outcome=\"inserted\",table=\"silver.sensors_v1\"} 2.0",
                                        "assay_rows_total{outcome=\"rejected\",table=\"silver.sensors_v1\"} 1.0",
                                        "assay_model_builds_total{status=\"built\",table=\"gold.sensor_count\"} 2.0",
                                        "assay_layer_seconds_count{dataset=\"sensors\",kind=\"promote\",layer=\"bronze\"} 6.0",
                                        "assay_layer_seconds_count{dataset=\"sensors\",kind=\"promote\",layer=\"silver\"} 4.0"));
        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(metrics("contract-service"))
                        .contains(
                                "assay_freshness_breached{table=\"silver.sensors_v1\"} 0.0",
                                "assay_freshness_as_of_timestamp_seconds{table=\"silver.sensors_v1\"}",
                                "assay_freshness_due_timestamp_seconds{table=\"gold.sensor_count\"}",
                                "assay_notifications_undelivered{status=\"failed\"}"));
        assertThat(Stack.send(HttpRequest.newBuilder(URI.create(stack.url("workflows") + "/q/metrics")))
                        .statusCode())
                .isEqualTo(401);
    }

    @Test
    void activitiesLogWithTheTraceId() {
        assertThat(logLines("silver-service", published)).anyMatch(line -> line.contains("silver.sensors_v1"));
        assertThat(logLines("gold-service", published)).anyMatch(line -> line.contains("gold.sensor_count"));
    }

    @Test
    void aPromotionsTraceHasEachLayerWithItsCounts() {
        Needs.that(stack.service("jaeger").path("healthy").asBoolean(), "Jaeger comes from conda-forge");
        URI trace = URI.create(published.path("trace_url").asText().replace("/trace/", "/api/traces/"));

        await().atMost(PATIENCE).untilAsserted(() -> {
            List<String> spans =
                    spans(Json.read(Stack.send(HttpRequest.newBuilder(trace)).body(), JsonNode.class)
                            .at("/data/0"));
            assertThat(spans)
                    .anySatisfy(span -> assertThat(span).startsWithIgnoringCase("workflows RunWorkflow:Promote"))
                    .anySatisfy(span ->
                            assertThat(span).contains("ingest-service", "batch_id=2", "rows=1", "table=bronze.sensors"))
                    .anySatisfy(span -> assertThat(span)
                            .contains("silver-service", "dataset=sensors", "batch_id=2", "rows.inserted=1"))
                    .anySatisfy(span -> assertThat(span).contains("gold-service", "rows=1", "table=gold.sensor_count"));
            assertThat(spans)
                    .as("lookups of the dataset: to land, to append, and before and after silver's verdict")
                    .filteredOn(span -> span.toLowerCase(Locale.ROOT).startsWith("contract-service get /v1/datasets/"))
                    .hasSize(4);
        });
    }

    /** Each as its service, its name and Assay's attributes. */
    private static List<String> spans(JsonNode trace) {
        return trace.path("spans")
                .valueStream()
                .map(span -> trace.path("processes")
                                .path(span.path("processID").asText())
                                .path("serviceName")
                                .asText()
                        + " " + span.path("operationName").asText() + " "
                        + span.path("tags")
                                .valueStream()
                                .map(tag -> tag.path("key").asText() + "="
                                        + tag.path("value").asText())
                                .filter(tag -> tag.startsWith("assay."))
                                .collect(Collectors.joining(" ")))
                .toList();
    }
}
