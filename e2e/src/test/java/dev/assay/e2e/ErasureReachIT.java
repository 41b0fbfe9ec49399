package dev.assay.e2e;

import static dev.assay.e2e.SharedStack.stack;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.assay.core.Service;
import dev.assay.stack.DatabaseLogin;
import io.temporal.client.WorkflowClient;
import io.temporal.serviceclient.WorkflowServiceStubs;
import io.temporal.serviceclient.WorkflowServiceStubsOptions;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** What has happened to a project since a person's rows came does not put them out of an erasure's reach. */
@OnSharedStack
@Order(1) // It searches the whole home, which later tests fill.
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ErasureReachIT {
    private static final String ID = "name: id, logicalType: integer, primaryKey: true";
    private static final String EMAIL = "name: email, logicalType: string, customProperties: {pii: true}";

    private static String quoting;

    private final Traces traces = new Traces(stack, Instant.now());

    /** Each dataset has a kind of subject of its own name, so that no test erases in another's. */
    private static String who(String kind) {
        return "name: who, logicalType: string, customProperties: {subject: " + kind + "}";
    }

    private static Path project(String dataset, String version, String header, String... columns) {
        stack.write(
                dataset + "/contracts/" + dataset + ".yaml",
                Stack.contract(dataset, version, "status: active\n" + header, columns));
        return stack.folder.resolve(dataset);
    }

    private void assertGone(String marker) throws Exception {
        assertThat(traces.of(marker)).isSubsetOf(Traces.CACHE);
    }

    @Test
    void modelsThatOnceReadTheDatasetAreClearedWhateverTheyReadNow() throws Exception {
        Path project = stack.project("patrons", ID, who("patrons"));
        List<String> models = List.of("patrons_moved", "patrons_failing", "patrons_held", "patrons_removed");
        models.forEach(model -> stack.write("patrons/gold/" + model + ".sql", "SELECT who FROM silver.patrons"));
        stack.write(
                "patrons/gold/patrons_initials.sql",
                "SELECT left(who, 5) AS initials, count(DISTINCT who) AS n FROM silver.patrons GROUP BY 1");
        stack.assay("apply", project).exits(0);
        stack.load("patrons", "id,who\n1,Wq1mark\n2,bob\n").exits(0);
        stack.write(
                "patrons/contracts/unsent.yaml",
                Stack.contract("patrons_unsent", "1.0.0", "status: active", "name: who, logicalType: string"));
        stack.write("patrons/gold/patrons_moved.sql", "SELECT 'none' AS who");
        stack.write("patrons/gold/patrons_removed.sql", "SELECT 'none' AS who");
        stack.write("patrons/gold/patrons_held.sql", "SELECT 'wrong' AS who FROM silver.patrons");
        // It passes on today's rows, and fails on the first batch of its new input.
        stack.write(
                "patrons/gold/patrons_failing.sql",
                "SELECT who::INTEGER::VARCHAR AS who FROM silver.patrons_unsent UNION ALL SELECT who FROM silver.patrons");
        stack.assay("apply", project).exits(0);
        stack.load("patrons_unsent", "who\nnobody\n").exits(1);
        stack.assay("rollback", "gold.patrons_held", "--to", 1, "--reason", "wrong")
                .exits(0);
        stack.assay("rollback", "gold.patrons_initials", "--to", 1, "--reason", "wrong")
                .exits(0);
        stack.assay("remove", "model", "patrons_removed").exits(0);

        Result erasure = stack.assay("erase", "patrons", "Wq1mark");

        assertGone("Wq1mark");
        erasure.exits(0).says("is complete", "gold.patrons_held was not built again", "NULL in initials");
        assertThat(stack.rows("FROM gold.patrons_initials")).containsExactly(",1", ",1");
        assertThat(stack.rows("FROM gold.patrons_held UNION ALL FROM gold.patrons_failing"))
                .containsExactly("bob", "bob");
    }

    @Test
    void rowsExpireByTheirContractAndAnErasureStillClearsThemFromOlderVersions() throws Exception {
        Path project = project(
                "callers", "1.0.0", "slaProperties: [{property: retention, value: PT0.001S}]", ID, who("callers"));
        stack.write("callers/gold/caller_list.sql", "SELECT who FROM silver.callers");
        stack.assay("apply", project).exits(0);
        stack.load("callers", "id,who\n1,Wq2mark\n").exits(0);
        stack.assay(
                        "apply",
                        project(
                                "postcards",
                                "1.0.0",
                                "slaProperties: [{property: retention, value: 3, unit: y, element: postcards.sent}]",
                                ID,
                                "name: sent, logicalType: date"))
                .exits(0);
        stack.load("postcards", "id,sent\n1,2001-01-01\n2,2999-01-01\n").exits(0);
        stack.write("pings/gold/ping_count.sql", "SELECT count(*) FROM silver.pings");
        stack.assay(
                        "apply",
                        project(
                                "pings",
                                "1.0.0",
                                "slaProperties: [{property: retention, value: PT0.001S}]",
                                "name: n, logicalType: integer"))
                .exits(0);
        stack.load("pings", "n\n" + "1\n".repeat(30) + "x\n").exits(0);
        String dryRun = stack.assay("maintain", "--dry-run").exits(0).out();
        assertThat(stack.rows("FROM gold.ping_count")).containsExactly("30");
        assertThat(stack.assay("maintain").exits(0).out()).containsPattern("quarantine.pings_v1 +0 +0 +1 ");
        assertThat(
                        stack.rows(
                                "SELECT *, (SELECT count(*) FROM bronze.pings), (SELECT count(*) FROM silver.orders) FROM gold.ping_count"))
                .containsExactly("0,0,3");

        stack.assay("erase", "callers", "Wq2mark").exits(0);

        assertGone("Wq2mark");
        assertThat(dryRun)
                .containsPattern("bronze.pings +31 +1 ")
                .containsPattern("silver.callers_v1 +1 ")
                .containsPattern("bronze.postcards +1 +1 ")
                .containsPattern("silver.postcards_v1 +1 ");
        assertThat(stack.rows("SELECT id FROM bronze.postcards UNION ALL SELECT id::VARCHAR FROM silver.postcards"))
                .containsExactly("2", "2");
        assertThat(SharedStack.lake.under("landing")).noneMatch(file -> file.contains("/postcards/"));
    }

    @Test
    void droppingAMarkTakesAnAdminAndLeavesWhatWasStoredInReach() throws Exception {
        stack.assay("apply", stack.project("donors", ID, who("donors"), EMAIL)).exits(0);
        stack.load("donors", "id,who,email\n1,Wq3mark,Wq3mark@example.com\n2,bob,bob@example.com\n")
                .exits(0);
        Path unmarked = project(
                "donors", "1.1.0", "", ID, "name: who, logicalType: string", "name: email, logicalType: string");

        stack.assayWith(Map.of("ASSAY_TOKEN", stack.token("engineer", "--name", "unmarker")), "", "apply", unmarked)
                .exits(4)
                .says("drop subject from donors.who, pii from donors.email");
        stack.assay("apply", unmarked).exits(0);
        stack.assay("audit").says("dropped subject from donors.who");
        stack.assay("erase", "donors", "Wq3mark").exits(0);

        assertGone("Wq3mark");
        assertThat(stack.rows("SELECT email FROM silver.donors")).containsExactly("bob@example.com");
        stack.assay("remove", "dataset", "donors").exits(1).says("--purge");
    }

    /** As a replica that died has left them, but dated so that only the erasure lands them. */
    @Test
    void eventsThatStillWaitForTheirBatchAreReached() throws Exception {
        stack.assay("apply", stack.project("lingerers", ID, who("lingerers"))).exits(0);
        DatabaseLogin login = stack.login(Service.INGEST);
        try (Connection ingest = DriverManager.getConnection(login.jdbcUrl(), login.user(), login.password())) {
            Sourced.execute(ingest, """
                    INSERT INTO last_batch_ids VALUES ('lingerers', 1);
                    INSERT INTO open_batches VALUES ('lingerers', 1, 'test', '{}', '', NULL, now() + interval '1 hour', 2, 2, 0);
                    INSERT INTO open_events VALUES ('lingerers', 1, 0, E'{"id": 1, "who": "Wq9mark"}\\n{"id": 2, "who": "bob"}\\n')
                    """);
        }

        stack.assay("erase", "lingerers", "Wq9mark").exits(0);

        assertGone("Wq9mark");
        assertThat(stack.rows("SELECT who FROM bronze.lingerers WHERE who IS NOT NULL"))
                .containsExactly("bob");
    }

    @Test
    void aForeignKeyToAPersonMustBeMarked() {
        stack.assay("apply", stack.project("tenants", who("tenants") + ", primaryKey: true"))
                .exits(0);
        String reference = "name: tenant, logicalType: string, relationships: [{to: tenants.who}]";

        stack.assay("apply", stack.project("rents", ID, reference))
                .exits(1)
                .says("rents.tenant refers to tenants.who", "subject: tenants");
        stack.assay("apply", stack.project("rents", ID, reference + ", customProperties: {subject: tenants}"))
                .exits(0);
    }

    @Test
    @Order(1)
    void whatWasQuotedBeforeTheMarkGoesAndAMentionElsewhereBlocksUntilItIsAccepted() throws Exception {
        String[] unmarked = {
            ID,
            "name: who, logicalType: string",
            "name: email, logicalType: string, logicalTypeOptions: {format: email}",
            "name: note, logicalType: string"
        };
        stack.assay("apply", stack.project("pupils", unmarked)).exits(0);
        quoting = stack.load("pupils", "id,who,email,note\n1,ada,Wq5mark,\n", "--json")
                .exits(1)
                .says("Wq5mark")
                .json()
                .path("run_id")
                .asText();
        stack.assay(
                        "apply",
                        project(
                                "pupils",
                                "1.1.0",
                                "",
                                ID,
                                who("pupils"),
                                EMAIL + ", logicalTypeOptions: {format: email}",
                                unmarked[3]))
                .exits(0);
        stack.load("pupils", "id,who,email,note\n2,ada,ada@example.org,\n3,bob,bob@example.org,ask ada@example.org\n")
                .exits(0);
        stack.load("pupils", "no,header\nat,all\n").exits(2);

        Result blocked = stack.assay("erase", "pupils", "ada")
                .exits(1)
                .says("NOT complete", "silver.pupils_v1: cells of note (1)");

        assertThat(traces.of("Wq5mark")).allMatch(place -> place.startsWith("temporal") || place.equals(Traces.CACHE));
        assertThat(SharedStack.lake.under("landing").stream().filter(file -> file.contains("/pupils/")))
                .hasSize(1);
        stack.assay(
                        "retry",
                        blocked.out().replaceFirst("(?s).*\\nrun (\\S+).*", "$1"),
                        "--accept",
                        "personRemains",
                        "--reason",
                        "bob's own words")
                .exits(0)
                .says("accepted");

        stack.load("pupils", "id,who,email,note\n4,cy,Wq6mark@example.org,\n5,bob,,see Wq6mark@example.org\n")
                .exits(0);
        String run = stack.assay("erase", "pupils", "cy", "--json")
                .exits(1)
                .json()
                .path("run_id")
                .asText();
        try (Browser browser = new Browser()) {
            browser.open(Browser.linkIn(stack.assay("up")))
                    .shows("Overview")
                    .open(stack.url("query-service") + "/console/#/runs/" + run)
                    .shows("did not complete the erasure", "in cells of note", "--accept replaceMentions");
        }
        stack.assay("retry", run, "--accept", "replaceMentions", "--reason", "asked for")
                .exits(0)
                .says("is complete");
        assertGone("Wq6mark");
        assertThat(stack.rows("SELECT who, left(note, 11) FROM silver.pupils WHERE id = 5"))
                .containsExactly("bob,see erased-");
    }

    /** Last, since Temporal takes a minute over it. Its file may keep the bytes in a free page, so it is asked. */
    @AfterAll
    static void theHistoryThatQuotedThemGoes() {
        if (quoting == null) {
            return;
        }
        WorkflowServiceStubs temporal = WorkflowServiceStubs.newServiceStubs(WorkflowServiceStubsOptions.newBuilder()
                .setTarget(stack.url("temporal").replace("grpc://", ""))
                .build());
        try {
            await().atMost(Duration.ofMinutes(2))
                    .untilAsserted(() -> assertThatThrownBy(
                                    () -> WorkflowClient.newInstance(temporal).fetchHistory(quoting))
                            .hasMessageContaining("NOT_FOUND"));
        } finally {
            temporal.shutdownNow();
        }
    }

    @Test
    void queriesAndLoadsThatMeetAnErasureStartAgain() {
        Path project = stack.project("riders", ID, who("riders"));
        stack.write("riders/gold/rider_list.sql", "SELECT who FROM silver.riders");
        stack.assay("apply", project).exits(0);
        stack.load("riders", "id,who\n1,r1\n2,r2\n3,r3\n4,r4\n").exits(0);
        AtomicBoolean erasing = new AtomicBoolean(true);
        // It counts for a while before it opens the tables' files.
        String slow =
                "SELECT count(*) FROM range(30000000) WHERE hash(range) % 7 = 0 UNION ALL SELECT count(who) FROM silver.riders UNION ALL SELECT count(who) FROM gold.rider_list";
        CompletableFuture<List<Result>> queries =
                CompletableFuture.supplyAsync(() -> Stream.generate(() -> stack.assay("query", slow))
                        .takeWhile(any -> erasing.get())
                        .toList());

        try {
            for (int person = 1; person <= 3; person++) {
                int id = 10 + person;
                CompletableFuture<Result> load = CompletableFuture.supplyAsync(
                        () -> stack.load("riders", "id,who\n" + id + ",new\n"), task -> new Thread(task).start());
                stack.assay("erase", "riders", "r" + person).exits(0);
                load.join().exits(0);
            }
        } finally {
            erasing.set(false);
        }

        assertThat(queries.join()).isNotEmpty().allSatisfy(query -> query.exits(0));
    }
}
