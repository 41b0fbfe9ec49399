package dev.assay.e2e;

import static dev.assay.e2e.SharedStack.stack;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.core.Json;
import dev.assay.core.Service;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * A star of bills, their lines and payers. A delivery brings a bill with lines of the same sum, so every table must give
 * one total. See docs/internals/reliability.md.
 */
@OnSharedStack
class PublishAsOneIT {
    private static final String SILVER =
            "SELECT (SELECT sum(cents) FROM silver.chits), (SELECT sum(cents) FROM silver.bill_lines)";

    /** Four totals, two counts of payers, and two editions of the project. */
    private static final String GOLD = """
            SELECT b.cents, l.cents, m.cents, (SELECT sum(cents) FROM gold.bill_facts), m.payers, p.payers, b.edition, p.edition
            FROM gold.bill_total b, gold.line_total l, gold.bill_mart m, gold.payer_count p
            """;

    private static final String AGREEING = "(\\d+),\\1,\\1,\\1,(\\d+),\\2,(\\d+),\\3";
    private static final String RELEASES = "SELECT pg_advisory_xact_lock(hashtextextended('releases', 0))";

    private static int bills;
    private static int payers;
    private static int total;
    private static int edition = 1;

    @BeforeAll
    static void firstDelivery() {
        stack.assay("apply", project()).exits(0);
        payer().exits(0);
        stack.assay("deliver", delivery(true)).exits(0);
    }

    @Test
    void readersNeverSeeTwoTablesDisagreeNorHalfADelivery() throws Exception {
        int deliveries = Integer.getInteger("assay.deliveries", 8);
        Random random = new Random(Long.getLong("assay.seed", 1));
        List<String> silver;
        List<String> gold;
        List<String> copies;
        Instant began = Instant.now();
        try (Readers readers = new Readers(stack)) {
            silver = readers.ofQuery(SILVER);
            gold = readers.ofQuery(GOLD);
            copies = readers.ofPostgres(GOLD);
            for (int i = 1; i <= deliveries; i++) {
                boolean good = i % 4 != 0;
                String run = runOf(stack.assay("deliver", delivery(good), "--no-wait", "--json"));
                if (i % 2 == 1) {
                    Thread.sleep(random.nextInt(500));
                    payer().exits(0);
                }
                stack.assay("runs", run, "--wait").exits(good ? 0 : 1);
            }
        }

        System.out.printf(
                "Answers: %d of silver, %d of gold, %d of PostgreSQL%n", silver.size(), gold.size(), copies.size());
        assertThat(silver).allMatch(answer -> answer.matches("(\\d+),\\1"));
        for (List<String> answers : List.of(gold, copies)) {
            assertThat(answers).allMatch(answer -> answer.matches(AGREEING));
            assertThat(Set.copyOf(answers)).hasSizeGreaterThan(deliveries / 2);
        }
        for (JsonNode release : Json.read(
                        Stack.send(stack.request(stack.url("query-service") + "/v1/releases?limit=4"))
                                .body(),
                        JsonNode.class)
                .path("items")) {
            Instant at = Instant.parse(release.path("published_at").asText());
            assertThat(at).isAfter(began);
            for (Instant time : List.of(at.minusMillis(1), at)) {
                assertThat(asOf(time, GOLD)).matches(AGREEING);
                assertThat(asOf(time, SILVER)).matches("(\\d+),\\1");
            }
        }
        assertWhole();
    }

    /** @param barrier holds the service up just before the step at which it is killed */
    private record Kill(Job job, Service service, String barrier) {
        enum Job {
            DELIVERY,
            LOAD,
            PROMOTION
        }
    }

    private static final List<Kill> KILLS = List.of(
            new Kill(Kill.Job.DELIVERY, Service.SILVER, writesTo("assay_silver.verdicts")),
            new Kill(Kill.Job.PROMOTION, Service.GOLD, RELEASES),
            new Kill(Kill.Job.DELIVERY, Service.INGEST, writesTo("catalog.iceberg_tables")),
            new Kill(Kill.Job.DELIVERY, Service.SILVER, RELEASES),
            new Kill(Kill.Job.DELIVERY, Service.GOLD, writesTo("assay_gold.served_copies")),
            new Kill(Kill.Job.LOAD, Service.GOLD, RELEASES),
            new Kill(Kill.Job.LOAD, Service.GOLD, writesTo("assay_gold.builds")),
            new Kill(Kill.Job.PROMOTION, Service.SILVER, writesTo("catalog.iceberg_tables")),
            new Kill(Kill.Job.PROMOTION, Service.CONTRACT, writesTo("assay_contract.registry")),
            new Kill(Kill.Job.PROMOTION, Service.WORKFLOWS, writesTo("assay_workflows.runs")),
            new Kill(Kill.Job.PROMOTION, Service.SILVER, RELEASES),
            new Kill(Kill.Job.PROMOTION, Service.GOLD, writesTo("gold.payer_count")));

    private static String writesTo(String table) {
        return "LOCK TABLE " + table + " IN SHARE MODE";
    }

    @Test
    void aKillBetweenAnyTwoStepsLeavesAllOrNothing() throws Exception {
        for (Kill kill : KILLS.subList(0, Math.min(KILLS.size(), Integer.getInteger("assay.kills", 2)))) {
            System.out.printf("%tT %s%n", System.currentTimeMillis(), kill);
            Object[] command = switch (kill.job()) {
                case DELIVERY -> new Object[] {"deliver", delivery(true), "--no-wait"};
                case LOAD ->
                    new Object[] {"load", "payers", stack.write("data/payer.csv", "id\n" + ++payers + "\n"), "--no-wait"
                    };
                case PROMOTION -> {
                    edition++;
                    stack.assay("apply", project(), "--env", "bills").exits(0);
                    yield new Object[] {"env", "promote", "bills"};
                }
            };
            List<String> copies;
            try (Readers readers = new Readers(stack)) {
                copies = readers.ofPostgres(GOLD);
                CompletableFuture<Result> asked = strike(kill, command);
                if (kill.service() != Service.CONTRACT) {
                    assertThat(stack.rows(GOLD).get(0)).matches(AGREEING);
                    assertThat(stack.rows(SILVER).get(0)).matches("(\\d+),\\1");
                }
                stack.assay("up").exits(0);
                assertThat(asked.join().status()).isIn(0, 3);
                if (kill.job() == Kill.Job.PROMOTION
                        && stack.assay("env", "list").out().contains("bills ")) {
                    assertThat(stack.rows("SELECT edition FROM gold.bill_total"))
                            .containsExactly(Integer.toString(edition - 1));
                    assertThat(stack.assay("plan", project()).out()).contains("update     model gold.bill_total");
                    stack.assay(command).exits(0);
                }
                assertWhole();
            }
            assertThat(copies).isNotEmpty().allMatch(answer -> answer.matches(AGREEING));
        }
        for (String table : List.of("silver.chits", "silver.bill_lines", "gold.bill_mart")) {
            stack.assay("verify", table).exits(0);
        }
    }

    private static CompletableFuture<Result> strike(Kill kill, Object[] command) throws Exception {
        String name = kill.service().moduleName();
        long pid = stack.service(name).path("pid").asLong();
        try (Connection barrier = administrator();
                Connection watcher = administrator();
                Statement holding = barrier.createStatement();
                Statement watching = watcher.createStatement();
                Attempts attempts = new Attempts(stack)) {
            barrier.setAutoCommit(false);
            holding.execute(kill.barrier());
            CompletableFuture<Result> asked =
                    CompletableFuture.supplyAsync(() -> stack.assay(command), task -> new Thread(task).start());
            String waiting = " FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND usename = '"
                    + kill.service().schema() + "'";
            await().atMost(Clients.PATIENCE)
                    .pollInterval(Duration.ofMillis(20))
                    .pollInSameThread()
                    .until(() -> {
                        if (kill.service() == Service.GOLD
                                && kill.barrier().equals(RELEASES)
                                && isWaiting(watching, "assay_silver")) {
                            // Silver's release comes first, and is let through.
                            barrier.rollback();
                            holding.execute(kill.barrier());
                        }
                        return isWaiting(watching, kill.service().schema());
                    });
            stack.kill(name);
            watching.execute("SELECT pg_terminate_backend(pid)" + waiting);
            barrier.rollback();
            try (ResultSet runs = watching.executeQuery(
                    "SELECT run_id FROM assay_workflows.runs WHERE ended_at IS NULL AND kind <> 'PULL'")) {
                while (runs.next()) {
                    attempts.giveUpOn(pid, runs.getString(1));
                }
            }
            return asked;
        }
    }

    private static boolean isWaiting(Statement watching, String role) throws SQLException {
        try (ResultSet rows = watching.executeQuery(
                "SELECT FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND usename = '" + role + "'")) {
            return rows.next();
        }
    }

    private static Connection administrator() throws IOException, SQLException {
        return DriverManager.getConnection(
                stack.login(Service.QUERY).jdbcUrl(),
                "postgres",
                Files.readString(stack.home.resolve("secrets/postgres-password"))
                        .strip());
    }

    private static void assertWhole() throws IOException, SQLException {
        String expected = "%1$d,%1$d,%1$d,%1$d,%2$d,%2$d,%3$d,%3$d".formatted(total, payers, edition);
        try (Analyst analyst = new Analyst(stack)) {
            await().atMost(Clients.PATIENCE)
                    .untilAsserted(() -> assertThat(analyst.rows(GOLD)).containsExactly(expected));
        }
        assertThat(stack.rows(GOLD)).containsExactly(expected);
    }

    /** Each edition changes both contracts, and two models that share no input. */
    private static Path project() {
        String more = IntStream.rangeClosed(1, edition)
                .mapToObj(n -> ", extra" + n + ": {type: string}")
                .collect(Collectors.joining());
        stack.write("bills/contracts/bills.yaml", """
                dataContractSpecification: 1.1.0
                id: billing
                info: {title: billing, version: 1.%1$d.0}
                models:
                  payers: {fields: {id: {type: long, primaryKey: true}}}
                  chits: {fields: {id: {type: long, primaryKey: true}, cents: {type: long}%2$s}}
                  bill_lines: {fields: {id: {type: long, primaryKey: true}, bill: {type: long, references: chits.id}, cents: {type: long}%2$s}}
                """.formatted(edition, more));
        Map.of(
                        "silver/billed_lines", "SELECT bill, cents FROM silver.bill_lines",
                        "gold/bill_total", "SELECT sum(cents) AS cents, " + edition + " AS edition FROM silver.chits",
                        "gold/line_total", "SELECT sum(cents) AS cents FROM silver.bill_lines",
                        "gold/bill_facts",
                                "SELECT bill, cents, (SELECT count(*) FROM silver.payers) AS payers FROM silver.billed_lines",
                        "gold/bill_mart", "SELECT sum(cents) AS cents, max(payers) AS payers FROM gold.bill_facts",
                        "gold/payer_count", "SELECT count(*) AS payers, " + edition + " AS edition FROM silver.payers")
                .forEach((model, sql) -> stack.write("bills/" + model + ".sql", sql));
        return stack.folder.resolve("bills");
    }

    private static Path delivery(boolean good) {
        int bill = ++bills;
        total += good ? 100 + bill : 0;
        stack.write("billing-" + bill + "/chits.csv", "id,cents\n" + bill + "," + (100 + bill) + "\n");
        return stack.write(
                        "billing-" + bill + "/bill_lines.csv",
                        "id,bill,cents\n%1$d,%2$d,100\n%3$d,%2$d,%4$s\n"
                                .formatted(2 * bill, bill, 2 * bill + 1, good ? bill : "much"))
                .getParent();
    }

    private static Result payer() {
        return stack.load("payers", "id\n" + ++payers + "\n");
    }

    private static String runOf(Result started) {
        return started.exits(0).json().path("run_id").asText();
    }

    private static String asOf(Instant time, String sql) {
        return stack.assay("query", "--format", "csv", "--as-of", time, sql)
                .exits(0)
                .out()
                .lines()
                .toList()
                .get(1);
    }
}
