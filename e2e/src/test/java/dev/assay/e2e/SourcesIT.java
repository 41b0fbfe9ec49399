package dev.assay.e2e;

import static dev.assay.e2e.SharedStack.inbox;
import static dev.assay.e2e.SharedStack.stack;
import static dev.assay.e2e.Sourced.execute;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.core.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

@OnSharedStack
class SourcesIT {
    private static final Duration PATIENCE = Duration.ofSeconds(90);

    @Test
    void aDropFolderGivesEachFinishedFileOnceAndAnOutageIsToldOnce() throws IOException {
        Sourced drops = Sourced.of("drops", "append");
        stack.write("drops/gold/drop_count.sql", "SELECT count(*) AS n FROM silver.drops");
        drops.apply("folder: in, settle: PT1S, start: 2020-01-01").says("source drops");
        drops.source("run").exits(3).says("does not exist");

        drops.source("run").exits(3);
        assertThat(inbox.first("drops", "source.unreachable"))
                .contains("does not exist", "silver.drops_v1, gold.drop_count", "assay source run drops");
        stack.assay("source", "list").says("by hand", "drops has failed since");

        Files.setLastModifiedTime(
                stack.write("drops/in/old.csv", "id,name\n0,old\n"),
                FileTime.from(Instant.parse("2019-06-01T00:00:00Z")));
        stack.write("drops/in/1.pdf", "%PDF-1.7");
        stack.write("drops/in/2.csv", "id,name\n1,a\n");
        try (OutputStream writer = Files.newOutputStream(drops.project().resolve("in/3.csv"))) {
            writer.write("id,name\n2,ha".getBytes(UTF_8));
            drops.source("run").exits(2).says("1.pdf is a PDF", "1 inserted", "3.csv may still be being written");
            writer.write("lf\n".getBytes(UTF_8));
        }
        drops.source("run").exits(0).says("batch 3", "gold.drop_count: built");
        drops.source("run").exits(0).says("nothing new");
        Files.setLastModifiedTime(
                drops.project().resolve("in/2.csv"), FileTime.from(Instant.parse("2021-01-01T00:00:00Z")));
        drops.source("run").exits(0).says("nothing new");
        assertThat(drops.silver()).containsExactly("1,a", "2,half");

        drops.source("backfill", "--from", "2020-01-01", "--to", "2019-01-01")
                .exits(2)
                .says("is empty");
        drops.source("backfill", "--from", "2019-01-01").exits(0).says("1 inserted");
        assertThat(drops.silver()).containsExactly("0,old", "1,a", "2,half");
        inbox.first("drops", "source.recovered");
        assertThat(inbox.received("drops", "source.unreachable")).hasSize(1);
        assertThat(inbox.received("drops", "run.failed"))
                .singleElement()
                .asString()
                .contains("1.pdf");

        drops.source("pause").exits(2).says("has no schedule");
        stack.assay("remove", "model", "drop_count").exits(0);
        stack.assay("remove", "dataset", "drops").exits(1).says("assay remove source drops");
    }

    @Test
    void applyKeepsTheSchedulesOfSourcesAndModels() {
        Sourced ticks = Sourced.of("ticks", "merge");
        stack.write("ticks/in/1.csv", "id,name\n1,a\n");
        stack.write("ticks/gold/tick_ids.sql", "SELECT id FROM silver.ticks");
        scheduleModel("0 0 29 2 *");
        Result applied = ticks.apply("folder: in, settle: PT0S, schedule: '@every 1s'");
        Needs.that(!applied.err().contains("in-process"), "schedules need Temporal's own server, from conda-forge");
        await().atMost(PATIENCE).until(() -> ticks.silver().size() == 1);

        ticks.source("pause").exits(0);
        ticks.apply("folder: in, settle: PT0S, schedule: '30 6 29 2 MON Asia/Kolkata'")
                .says("update");
        assertThat(ticks.status().path("state").asText()).isEqualTo("paused");
        stack.write("ticks/in/2.csv", "id,name\n2,b\n");
        ticks.source("run").exits(0);
        assertThat(ticks.silver()).hasSize(2);
        assertThat(stack.rows("FROM gold.tick_ids"))
                .as("built by the apply, and not by the batch")
                .containsExactly("1");

        ticks.source("resume").exits(0);
        ZonedDateTime next =
                Instant.parse(ticks.status().path("next_run_at").asText()).atZone(ZoneId.of("Asia/Kolkata"));
        assertThat(next.toLocalTime()).hasToString("06:30");
        assertThat(next)
                .isBefore(ZonedDateTime.now(ZoneOffset.UTC).plusYears(1))
                .matches(day -> day.getDayOfWeek() == DayOfWeek.MONDAY || day.getDayOfMonth() == 29);

        scheduleModel("@every 2s");
        stack.assay("apply", ticks.project()).exits(0);
        stack.load("ticks", "id,name\n3,c\n").exits(0);
        await().atMost(PATIENCE).until(() -> stack.rows("FROM gold.tick_ids").size() == 3);

        stack.assay("remove", "model", "tick_ids").exits(0);
        stack.assay("remove", "source", "ticks").exits(0);
        ticks.source("run").exits(2).says("There is no source ticks");
        int temporalHttpPort = URI.create(stack.url("temporal")).getPort() + 2;
        String schedules = "http://127.0.0.1:" + temporalHttpPort + "/api/v1/namespaces/default/schedules/";
        assertThat(List.of("source-ticks", "model-gold.tick_ids"))
                .allMatch(id -> Stack.send(HttpRequest.newBuilder(URI.create(schedules + id)))
                                .statusCode()
                        == 404);
    }

    private static void scheduleModel(String schedule) {
        stack.write(
                "ticks/gold/tick_ids.yaml",
                Stack.contract("tick_ids", "1.0.0", "status: draft", "name: id, logicalType: integer")
                        + "    customProperties: [{property: schedule, value: '" + schedule + "'}]\n");
    }

    @Test
    void postgresIsReadByItsCursorOrWholeUnderAnInferredContract() throws IOException, SQLException {
        try (Connection server = Sourced.asAdministrator("postgres")) {
            execute(server, "CREATE ROLE crm LOGIN PASSWORD '" + Sourced.PASSWORD + "' IN ROLE pg_read_all_data");
            execute(server, "CREATE DATABASE crm");
        }
        String from = "postgres: {url: 'postgres://crm:${SOURCE_PASSWORD}@" + Sourced.postgresAddress() + "/crm', ";
        try (Connection crm = Sourced.asAdministrator("crm")) {
            execute(crm, """
                    CREATE TABLE people (id int PRIMARY KEY, name text, owed numeric(20,3), tags text[], at timestamptz NOT NULL);
                    INSERT INTO people VALUES (1, 'Zoë', 12345678901234567.891, '{a}', '2020-01-01Z'), (2, '', 1.234, NULL, '2020-02-01 09:00+09')
                    """);
            Sourced people = new Sourced("people", stack.folder.resolve("people"));
            String byCursor = from + "table: people, cursor: at, lookback: PT10M}";
            Result draft = stack.assayWith(
                    Map.of("SOURCE_PASSWORD", Sourced.PASSWORD),
                    "",
                    "contract",
                    "infer",
                    people.declare(byCursor),
                    "--source",
                    "people");
            stack.write("people/contracts/c.yaml", draft.exits(0).out());
            people.apply(byCursor);
            people.source("run").exits(0).says("2 inserted");
            assertThat(stack.rows("SELECT name, owed, tags, \"at\" = '2020-02-01' FROM silver.people ORDER BY id"))
                    .containsExactly("Zoë,12345678901234567.891,\"[\"\"a\"\"]\",false", "\"\",1.234,,true");

            execute(
                    crm,
                    "INSERT INTO people (id, at) VALUES (3, '2020-02-01Z'), (4, '2020-01-31 23:55Z'); UPDATE people SET name = 'Zed' WHERE id = 1");
            people.source("run").exits(0).says("2 rows read: 2 inserted");
            people.source("run").exits(0).says("nothing new");
            people.source("backfill", "--from", "2020-01-01", "--to", "2020-01-02")
                    .exits(0)
                    .says("1 row read: 1 updated");

            Sourced roster = Sourced.of("roster", "snapshot");
            roster.apply(from + "query: 'SELECT id, name FROM people WHERE id < 3'}");
            roster.source("run").exits(0).says("2 inserted");
            roster.source("run").exits(0).says("nothing new", "as it was in batch 1");
            execute(crm, "TRUNCATE people");
            roster.source("run").exits(0).says("2 keys removed");

            execute(crm, "ALTER ROLE crm PASSWORD 'another'");
            roster.source("run").exits(2).says("password authentication failed");
            assertThat(inbox.first("roster", "source.failed"))
                    .contains("silver.roster_v1")
                    .doesNotContain("hunter2");
            roster.assertNoPasswordShows();
        }
    }

    @Test
    void aDatabaseLosesNoRowToALateCommitOrABlockedBatchAndDoublesNone() throws IOException, SQLException {
        try (Connection server = Sourced.asAdministrator("postgres")) {
            execute(server, "CREATE ROLE till LOGIN PASSWORD '" + Sourced.PASSWORD + "' IN ROLE pg_read_all_data");
            execute(server, "CREATE DATABASE till");
        }
        String from = "postgres: {url: 'postgres://till:${SOURCE_PASSWORD}@" + Sourced.postgresAddress()
                + "/till', table: sales";
        try (Connection till = Sourced.asAdministrator("till");
                Connection slow = Sourced.asAdministrator("till")) {
            execute(till, "CREATE TABLE sales (id serial, name text)");
            Sourced rung = Sourced.of("rung", "append");
            Sourced whole = Sourced.of("rung_whole", "append");
            rung.apply(from + ", cursor: id}");
            whole.apply(from + "}");

            slow.setAutoCommit(false);
            execute(slow, "INSERT INTO sales (name) VALUES ('late')");
            execute(till, "INSERT INTO sales (name) VALUES ('b')");
            List.of(rung, whole).forEach(each -> each.source("run").exits(0).says("1 inserted"));
            slow.commit();
            for (Sourced each : List.of(rung, whole)) {
                each.source("run").exits(0);
                each.source("run").exits(0).says("nothing new");
                assertThat(each.silver()).containsExactly("1,late", "2,b");
            }

            execute(till, "ALTER TABLE sales RENAME name TO title; INSERT INTO sales (title) VALUES ('c')");
            rung.source("run").exits(1).says("blocked", "title");
            inbox.first("rung", "batch.blocked");
            rung.source("run").says("Batch 3 is still blocked");
            Path contract = rung.project().resolve("contracts/c.yaml");
            Files.writeString(
                    contract,
                    Files.readString(contract)
                            .replace("1.0.0", "1.1.0")
                            .replace(
                                    "name: name,",
                                    "name: name, customProperties: [{property: sourceName, value: title}],"));
            stack.assay("apply", rung.project()).exits(0);
            rung.source("run").exits(0);
            assertThat(rung.silver()).containsExactly("1,late", "2,b", "3,c");
        }
    }

    @Test
    void aSnapshotTakesNoEvents() {
        stack.assay("apply", Sourced.of("shelves", "snapshot").project()).exits(0);

        assertThat(post("shelves", "{\"id\": 1}").body()).contains("loadMode snapshot");
    }

    @Test
    void eventsAreStoredBeforeTheyAreAcknowledgedAndTheBadOnesAreNamed() {
        Sourced taps = Sourced.of("taps", "append");
        stack.assay("apply", taps.project()).exits(0);
        String events = "[{\"id\": 1,\n \"name\": \"é\"}, {\"id\": \"x\"}, 7, {\"name\": \"n\"}]";

        for (String status : List.of("published", "already_loaded")) {
            HttpResponse<String> reply = post("taps", events, "Idempotency-Key", "k1");
            JsonNode receipt = Json.read(reply.body(), JsonNode.class);
            assertThat(reply.statusCode()).as(reply.body()).isEqualTo(200);
            assertThat(receipt.path("status").asText()).isEqualTo(status);
            assertThat(receipt.path("stored").asInt()).isEqualTo(4);
            assertThat(receipt.path("rejected").findValuesAsText("event")).containsExactly("2", "3", "4");
            assertThat(receipt.at("/rejected/2/reasons").toString()).contains("id", "required");
        }
        HttpResponse<String> reused = post("taps", "{\"id\": 9}", "Idempotency-Key", "k1");
        assertThat(reused.statusCode()).isEqualTo(409);
        assertThat(reused.body()).contains("use another key.");
        assertThat(post("taps", "[{\"id\": 9}, {").statusCode()).isEqualTo(400);
        assertThat(post("tapz", "{\"id\": 9}").statusCode()).isEqualTo(404);
        assertThat(post("taps", "{\"id\": 2}\n{oops\n", "Content-Type", "application/x-ndjson")
                        .body())
                .contains("\"event\":2");
        assertThat(post("taps?wait=0", "{\"id\": 2}\n{oops\n", "Content-Type", "application/x-ndjson")
                        .statusCode())
                .isEqualTo(202);
        await().atMost(PATIENCE).until(() -> taps.silver().equals(List.of("1,é", "2,", "2,")));
    }

    @Test
    void aRepeatOfEventsSaysHowTheyStandNowAndStartsNoRun() {
        stack.assay("apply", Sourced.of("knocks", "append").project()).exits(0);
        Supplier<JsonNode> poll = () -> Json.read(
                post("knocks?wait=0", "[{\"id\": 1}, {\"id\": \"x\"}]", "Idempotency-Key", "k")
                        .body(),
                JsonNode.class);

        String run = poll.get().path("run_id").asText();
        JsonNode verdict = await().atMost(PATIENCE)
                .until(poll::get, receipt -> !receipt.path("status").asText().equals("running"));
        assertThat(verdict.path("status").asText()).isEqualTo("already_loaded");
        assertThat(verdict.path("run_id").asText()).isEqualTo(run);
        assertThat(verdict.path("rejected").findValuesAsText("event")).containsExactly("2");

        stack.assay("revert", "knocks", "1").exits(0);
        JsonNode reverted = poll.get();
        assertThat(reverted.path("status").asText()).isEqualTo("blocked");
        assertThat(reverted.path("blocked_because").asText()).contains("reverted");
        assertThat(Json.read(
                                stack.assay("runs", "--dataset", "knocks", "--json")
                                        .exits(0)
                                        .out(),
                                JsonNode.class)
                        .findValuesAsText("kind"))
                .containsOnlyOnce("promote");
    }

    private static HttpResponse<String> post(String target, String body, String... header) {
        HttpRequest.Builder request = stack.request(stack.url("query-service") + "/v1/events/" + target)
                .POST(HttpRequest.BodyPublishers.ofString(body));
        return Stack.send(header.length == 0 ? request : request.headers(header));
    }
}
