package dev.assay.e2e;

import dev.assay.stack.TestPostgres;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** The fault harness's source of changes: a database whose accounts and postings have the same sum at every commit. */
final class Bank implements AutoCloseable {
    static final String LANE = "bank";
    static final Map<String, String> SETTINGS = Map.of("SOURCE_PASSWORD", Sourced.PASSWORD);
    static final Map<String, String> COLUMNS = Map.of("accounts", "id, branch, cents", "postings", "id, cents");
    static final String BALANCES =
            "SELECT branch, count(*) AS accounts, sum(cents)::BIGINT AS cents FROM silver.accounts GROUP BY branch";

    private static final int FIRST_ACCOUNTS = 30;
    private static final int BRANCHES = 8;

    final TestPostgres database;
    private int transactions;
    private int changes;

    /** @param command {@code run} or {@code recopy} */
    record Pull(String command, int afterTransaction) implements Job {
        @Override
        public Kind kind() {
            return Kind.PULL;
        }

        @Override
        public String name() {
            return command + " after transaction " + afterTransaction;
        }

        @Override
        public String lane() {
            return LANE;
        }

        @Override
        public List<Object> command(Stack stack, String twin) {
            return List.of("source", command, "bank");
        }
    }

    Bank(Stack stack) throws SQLException {
        database = TestPostgres.withLogicalLog(stack.folder.resolve("bank's database"));
        database.execute("""
                CREATE ROLE bank LOGIN REPLICATION PASSWORD '%s';
                GRANT ALL ON DATABASE postgres TO bank;
                GRANT ALL ON SCHEMA public TO bank;
                SET ROLE bank;
                CREATE TABLE accounts (id bigint PRIMARY KEY, branch bigint, cents bigint);
                CREATE TABLE postings (id bigint PRIMARY KEY, cents bigint);
                INSERT INTO accounts SELECT -n, n %% %d, 100 * n FROM generate_series(1, %d) n;
                INSERT INTO postings SELECT 0, sum(cents) FROM accounts
                """.formatted(Sourced.PASSWORD, BRANCHES, FIRST_ACCOUNTS));
    }

    Job apply() {
        return new Job.Apply(LANE, "bank", (stack, twin) -> write(stack));
    }

    Job pull(String command) {
        return new Pull(command, transactions);
    }

    /** One transaction. No later one hides its loss, since its posting stays. */
    void change(Random random) throws SQLException {
        int id = ++transactions;
        String any = "SELECT id FROM accounts ORDER BY md5(id || ':%d') LIMIT %d";
        try (Connection connection = database.connectAsAdministrator();
                Statement sql = connection.createStatement()) {
            connection.setAutoCommit(false);
            for (String change : List.of(
                    "INSERT INTO accounts VALUES (%d, %d, %d)"
                            .formatted(id, random.nextInt(BRANCHES), random.nextInt(1000)),
                    "UPDATE accounts SET cents = cents + %d, branch = %d WHERE id IN (%s)"
                            .formatted(
                                    random.nextInt(100), random.nextInt(BRANCHES), any.formatted(random.nextInt(), 2)),
                    "DELETE FROM accounts WHERE id IN (%s)".formatted(any.formatted(random.nextInt(), 1)),
                    "INSERT INTO postings SELECT %d, (SELECT sum(cents) FROM accounts) - sum(cents) FROM postings"
                            .formatted(id))) {
                changes += sql.executeUpdate(change);
            }
            connection.commit();
        }
    }

    /** The rows that were inserted, updated or deleted since the first copy. */
    int changes() {
        return changes;
    }

    private Path write(Stack stack) {
        stack.write("bank/contracts/bank.yaml", """
                dataContractSpecification: 1.1.0
                id: bank
                info: {title: bank, version: 1.0.0}
                models:
                  accounts:
                    config: {maxRemovedPercent: 100}
                    fields: {id: {type: long, primaryKey: true}, branch: {type: long}, cents: {type: long}}
                  postings:
                    fields: {id: {type: long, primaryKey: true}, cents: {type: long}}
                """);
        stack.write("bank/gold/balances.sql", BALANCES);
        stack.write("bank/gold/balances.yaml", """
                dataContractSpecification: 1.1.0
                id: balances
                info: {title: balances, version: 1.0.0}
                models:
                  balances:
                    config: {materialized: incremental}
                    fields: {branch: {type: long}, accounts: {type: long}, cents: {type: long}}
                """);
        return stack.write("bank/assay.yaml", """
                        sources:
                          - name: bank
                            postgres:
                              url: postgres://bank:${SOURCE_PASSWORD}@%s/postgres
                              changes: {accounts: accounts, postings: postings}
                        """.formatted(database.address())).getParent();
    }

    @Override
    public void close() {
        database.close();
    }
}
