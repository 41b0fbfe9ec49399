package dev.assay.e2e;

import static dev.assay.e2e.SharedStack.inbox;
import static dev.assay.e2e.SharedStack.stack;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.assay.stack.CondaEnvironment;
import dev.assay.stack.TestPostgres;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;

/** A bank that pgbench works on, followed through its log. See docs/internals/reliability.md. */
@OnSharedStack
class ChangesIT {
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final int ROUNDS = Integer.getInteger("assay.faults", 1);
    private static final Map<String, String> COLUMNS = Map.of(
            "accounts", "aid, bid, abalance, coalesce(md5(statement), '-')",
            "tellers", "tid, bid, tbalance",
            "branches", "bid, bbalance");

    /** Each keeps the three sums equal. The accounts from 900 on have a large statement, which no update changes. */
    private static final List<String> SCRIPTS = List.of("""
            \\set aid random(1, 999)
            \\set delta random(-5000, 5000)
            BEGIN;
            WITH done AS (UPDATE pgbench_accounts SET abalance = abalance + :delta WHERE abs(aid) = :aid RETURNING 1)
            SELECT count(*) * :delta AS booked FROM done \\gset
            UPDATE pgbench_tellers SET tbalance = tbalance + :booked WHERE tid = 1 + :aid % 10;
            UPDATE pgbench_branches SET bbalance = bbalance + :booked;
            END;
            """, """
            \\set aid random(800, 999)
            UPDATE pgbench_accounts SET aid = -aid WHERE abs(aid) = :aid;
            """, """
            \\set aid random(1, 850)
            BEGIN;
            WITH done AS (DELETE FROM pgbench_accounts WHERE aid = :aid RETURNING abalance)
            SELECT coalesce(sum(abalance), 0) AS paid FROM done \\gset
            UPDATE pgbench_tellers SET tbalance = tbalance - :paid WHERE tid = 1;
            UPDATE pgbench_branches SET bbalance = bbalance - :paid;
            INSERT INTO pgbench_accounts SELECT :aid, 1, 0 WHERE :aid % 3 = 0 AND :aid < 800 ON CONFLICT DO NOTHING;
            END;
            """);

    private TestPostgres bank;
    private Path pgbench;
    private final Set<String> balances = ConcurrentHashMap.newKeySet();

    @Test
    void goldNeverShowsHalfATransactionAndSilverEndsAsTheSource() throws Exception {
        Optional<CondaEnvironment> programs = CondaEnvironment.install(
                Stack.ROOT.resolve("environment.yml"), Stack.PROGRAMS, System.getenv(), line -> {});
        Needs.that(programs.isPresent(), "pgbench comes from conda-forge");
        pgbench = programs.orElseThrow().program("pgbench");
        try (TestPostgres source = TestPostgres.withLogicalLog(stack.folder.resolve("bank's database"))) {
            bank = source;
            try {
                declare();
                underFaults();
                behindABlockedDelivery();
                afterALostSlot();
            } finally {
                bank.start();
                stack.assay("remove", "source", "bank");
            }
            assertThat(bank.texts("SELECT slot_name FROM pg_replication_slots WHERE NOT temporary"))
                    .isEmpty();
        }
    }

    private void declare() throws IOException, SQLException {
        bank.execute("CREATE ROLE bank LOGIN PASSWORD '" + Sourced.PASSWORD
                + "'; GRANT ALL ON DATABASE postgres TO bank; GRANT ALL ON SCHEMA public TO bank");
        assertThat(pgbench("--initialize", "--init-steps=dtp").onExit().join().exitValue())
                .isZero();
        bank.execute("""
                ALTER TABLE pgbench_accounts ADD COLUMN statement text;
                INSERT INTO pgbench_branches VALUES (1, 0);
                INSERT INTO pgbench_tellers SELECT generate_series(1, 10), 1, 0;
                INSERT INTO pgbench_accounts SELECT aid, 1, 0, NULL,
                    (SELECT string_agg(md5(aid || ':' || i), '') FROM generate_series(1, 200) i WHERE aid >= 900)
                FROM generate_series(1, 1000) aid
                """);
        Path settings = stack.write("bank/assay.yaml", """
                sources:
                  - name: bank
                    schedule: "@every 1s"
                    postgres:
                      url: postgres://bank:${SOURCE_PASSWORD}@%s/postgres
                      changes: {pgbench_accounts: bank_accounts, pgbench_tellers: bank_tellers, pgbench_branches: bank_branches}
                      maxLagMb: 5
                """.formatted(bank.address()));
        String draft = stack.assayWith(
                        Map.of("SOURCE_PASSWORD", Sourced.PASSWORD),
                        "",
                        "contract",
                        "infer",
                        settings,
                        "--source",
                        "bank")
                .exits(0)
                .out();
        stack.write(
                "bank/contracts/bank.yaml", draft + "support: [{channel: alerts, url: '" + inbox.url("bank") + "'}]\n");
        stack.write("bank/gold/bank_balances.sql", """
                SELECT (SELECT sum(abalance)::BIGINT FROM silver.bank_accounts) AS accounts,
                       (SELECT sum(tbalance)::BIGINT FROM silver.bank_tellers) AS tellers,
                       (SELECT sum(bbalance)::BIGINT FROM silver.bank_branches) AS branches
                """);
        stack.assay("apply", settings.getParent()).exits(1).says("ALTER ROLE bank REPLICATION;");
        bank.execute("ALTER ROLE bank REPLICATION");
    }

    private void underFaults() throws Exception {
        Process load = work();
        try {
            stack.assay("apply", stack.folder.resolve("bank")).exits(0);
            stack.assay("source", "run", "bank").exits(0);
            for (int round = 0; round < ROUNDS; round++) {
                try (Connection slow = bank.connectAsAdministrator();
                        Statement sql = slow.createStatement()) {
                    sql.execute("BEGIN; UPDATE pgbench_accounts SET abalance = abalance + 7 WHERE aid = 1000");
                    awaitNewBalances();
                    stack.kill("ingest-service");
                    stack.assay("up").exits(0);
                    sql.execute("""
                            UPDATE pgbench_tellers SET tbalance = tbalance + 7 WHERE tid = 1;
                            UPDATE pgbench_branches SET bbalance = bbalance + 7; COMMIT
                            """);
                }
                awaitNewBalances();
                bank.kill();
                load.onExit().join();
                bank.start();
                load = work();
                awaitNewBalances();
            }
        } finally {
            load.destroy();
            load.onExit().join();
        }
        stack.assay("source", "pause", "bank").exits(0);
        catchUp("run");
        assertThat(balances)
                .allMatch(seen -> Set.copyOf(List.of(seen.split(",", -1))).size() == 1);
    }

    private void behindABlockedDelivery() throws SQLException {
        List<String> before = stack.rows("FROM gold.bank_balances");
        bank.execute("CREATE TABLE kept AS TABLE pgbench_accounts; TRUNCATE pgbench_accounts");
        stack.assay("source", "run", "bank").exits(1).says("TRUNCATE", "later changes wait behind it");
        bank.execute("""
                INSERT INTO pgbench_accounts SELECT * FROM kept; UPDATE pgbench_branches SET bbalance = bbalance + 1;
                CREATE TABLE ballast AS SELECT generate_series(1, 150000)
                """);
        stack.assay("source", "run", "bank").exits(1).says("assay source recopy bank");
        assertThat(stack.rows("FROM gold.bank_balances")).isEqualTo(before);
        stack.assay("source", "list").exits(0).says("MB behind", "1 delivery is read and not yet in silver");
        String blocked =
                stack.rows("SELECT max(_batch_id) FROM bronze.bank_accounts").get(0);
        stack.assay("revert", "bank_accounts", blocked).exits(2).says("will not send again");
        stack.load("bank_accounts", "aid\n1\n", "--replaces", blocked).exits(2).says("will not send again");
        assertThat(inbox.first("bank", "source.lagging")).contains("maxLagMb is 5", "gold.bank_balances");
    }

    private void afterALostSlot() throws SQLException {
        bank.execute("""
                SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots;
                DELETE FROM pgbench_tellers WHERE tid = 10
                """);
        stack.assay("source", "run", "bank").says("is gone", "assay source recopy bank");
        catchUp("recopy");
    }

    private void catchUp(String command) throws SQLException {
        stack.assay("source", command, "bank").exits(0);
        for (Map.Entry<String, String> table : COLUMNS.entrySet()) {
            assertThat(stack.rows("SELECT " + table.getValue() + " FROM silver.bank_" + table.getKey()))
                    .containsExactlyInAnyOrderElementsOf(bank.texts(
                            "SELECT concat_ws(',', " + table.getValue() + ") FROM pgbench_" + table.getKey()));
        }
    }

    /** Looks at gold all the while, and at silver, whose tables must agree too. */
    private void awaitNewBalances() {
        Set<String> before = Set.copyOf(balances);
        await().atMost(PATIENCE).pollInterval(Duration.ofMillis(200)).until(() -> {
            Result look = stack.assay("query", "--format", "csv", "--exact", """
                    FROM gold.bank_balances UNION ALL
                    SELECT (SELECT sum(abalance) FROM silver.bank_accounts), (SELECT sum(tbalance) FROM silver.bank_tellers),
                           (SELECT sum(bbalance) FROM silver.bank_branches)
                    """);
            List<String> rows = look.exits(0).out().lines().skip(1).toList();
            balances.addAll(rows);
            return !before.contains(rows.get(0));
        });
    }

    private Process work() throws IOException {
        List<String> options = new ArrayList<>(List.of("--no-vacuum", "--client=2", "--rate=60", "--time=3600"));
        for (int i = 0; i < SCRIPTS.size(); i++) {
            options.add(
                    "--file=" + stack.write("bank's scripts/" + i + ".sql", SCRIPTS.get(i)) + (i == 0 ? "@8" : "@1"));
        }
        return pgbench(options.toArray(String[]::new));
    }

    private Process pgbench(String... options) throws IOException {
        List<String> command = new ArrayList<>(List.of(pgbench.toString()));
        command.addAll(List.of(options));
        command.add("postgres://bank@" + bank.address() + "/postgres");
        ProcessBuilder builder = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(
                        stack.folder.resolve("pgbench.log").toFile()));
        builder.environment().put("PGPASSWORD", Sourced.PASSWORD);
        return builder.start();
    }
}
