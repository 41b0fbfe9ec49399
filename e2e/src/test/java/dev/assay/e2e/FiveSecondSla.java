package dev.assay.e2e;

import static dev.assay.e2e.SharedStack.inbox;
import static dev.assay.e2e.SharedStack.stack;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** A dataset that must be no older than five seconds, with a model, an owner and a consumer. */
final class FiveSecondSla {
    private static final String BREACH = "freshness.breached";
    private static final String RECOVERY = "freshness.recovered";

    private final String dataset;
    private final String owner;
    private final String consumer;

    FiveSecondSla(String dataset) {
        this.dataset = dataset;
        this.owner = dataset + "-owner";
        this.consumer = dataset + "-reader";
        String header = """
                status: active
                slaProperties: [{property: latency, value: 5, unit: s}]
                support: [{channel: alerts, url: '%s'}]""".formatted(inbox.url(owner));
        stack.write(
                dataset + "/contracts/c.yaml",
                Stack.contract(dataset, "1.0.0", header, "name: n, logicalType: integer"));
        stack.write(dataset + "/gold/all_" + dataset + ".sql", "SELECT n FROM silver." + dataset);
        stack.write(
                dataset + "/assay.yaml",
                "consumers: [{name: %s, reads: [gold.all_%s], notify: ['%s']}]"
                        .formatted(consumer, dataset, inbox.url(consumer)));
        stack.assay("apply", stack.folder.resolve(dataset)).exits(0);
    }

    /** Always the same file: a repeat counts as a delivery. */
    void load() {
        stack.load(dataset, "n\n1\n").exits(0);
    }

    void awaitBreach() {
        assertThat(inbox.first(owner, BREACH))
                .contains(
                        "silver." + dataset + "_v1 is stale",
                        "No batch of " + dataset + " has arrived since",
                        "gold.all_" + dataset,
                        stack.url("query-service") + "/console/#/tables/silver." + dataset + "_v1",
                        "assay runs --dataset " + dataset);
    }

    /** Five seconds after the recovery it is rightly stale again, so what follows that is not counted. */
    void recoverAndExpectOneOfEach() {
        // On a busy machine a load may be stale by the time that it is looked at.
        await().atMost(Duration.ofSeconds(90))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofSeconds(1))
                .until(() -> {
                    if (inbox.received(owner, RECOVERY).isEmpty()) {
                        load();
                    }
                    return !inbox.received(owner, RECOVERY).isEmpty();
                });
        for (String recipient : List.of(owner, consumer)) {
            inbox.first(recipient, RECOVERY);
            assertThat(inbox.received(recipient, RECOVERY)).hasSize(1);
            Instant recovered = timeOf(inbox.received(recipient, RECOVERY).get(0));
            assertThat(inbox.received(recipient, BREACH))
                    .filteredOn(event -> timeOf(event).isBefore(recovered))
                    .hasSize(1);
        }
        JsonNode history = stack.assay("freshness", "silver." + dataset, "--history", "--json")
                .exits(0)
                .json();
        assertThat(history.path("share_in_sla").asDouble()).isStrictlyBetween(0.0, 1.0);
        assertThat(history.findValuesAsText("cause")).contains("never_arrived");
    }

    private static Instant timeOf(JsonNode event) {
        return Instant.parse(event.path("timestamp").asText());
    }
}
