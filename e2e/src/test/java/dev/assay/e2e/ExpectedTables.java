package dev.assay.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What a workload must leave, whatever the faults were. */
record ExpectedTables(Workload workload, Bank bank) {
    /** Ends the names of the tables that get the same jobs in peace. */
    static final String CALM = "_calm";

    static final List<String> LOADED = List.of("orders", "clicks", "invoices", "charges");

    private static final List<String> TWINNED = List.of(
            "silver.orders%s",
            "silver.orders%s_history",
            "quarantine.orders%s",
            "gold.revenue%s",
            "silver.clicks%s",
            "quarantine.clicks%s",
            "gold.daily%s",
            "silver.invoices%s",
            "silver.charges%s",
            "quarantine.charges%s",
            "gold.billed%s",
            "gold.fees%s");

    /** Holds at any moment, and so also while a step that was cut off waits to be begun again. */
    static void checkNothingShowsInPart(Clients clients) {
        assertThat(clients.rows("""
                        SELECT (SELECT sum(cents) FROM silver.invoices) - (SELECT sum(cents) FROM silver.charges),
                               (SELECT sum(cents) FROM silver.accounts) - (SELECT sum(cents) FROM silver.postings)
                        """))
                .as("the difference between the tables of the deliveries, and between those of the bank")
                .containsExactly("0,0");
    }

    static List<List<String>> rowsOf(Stack stack) {
        return TWINNED.stream().map(table -> sorted(stack, table.formatted(""))).toList();
    }

    void check(Stack stack) throws IOException, SQLException {
        checkBronze(stack);
        for (String table : TWINNED) {
            assertThat(sorted(stack, table.formatted("")))
                    .as(table, "")
                    .isNotEmpty()
                    .isEqualTo(sorted(stack, table.formatted(CALM)));
        }
        checkDeliveries(stack);
        checkAgainstSources(stack);
        checkCopies(stack);
    }

    /** Silver against the bank, and each incremental model against its SQL as a plain query. */
    void checkAgainstSources(Stack stack) throws SQLException {
        for (Map.Entry<String, String> table : Bank.COLUMNS.entrySet()) {
            assertThat(stack.rows("SELECT " + table.getValue() + " FROM silver." + table.getKey()))
                    .as("silver." + table.getKey())
                    .containsExactlyInAnyOrderElementsOf(bank.database.texts(
                            "SELECT concat_ws(',', " + table.getValue() + ") FROM " + table.getKey()));
        }
        IncrementalBuilds.MODELS.forEach((model, sql) ->
                assertThat(sorted(stack, model)).as(model).isNotEmpty().isEqualTo(sorted(stack, "(" + sql + ")")));
    }

    private void checkBronze(Stack stack) {
        for (String dataset : LOADED) {
            assertThat(stack.rows("SELECT _source, count(*), count(DISTINCT _batch_id) FROM bronze." + dataset
                            + " GROUP BY ALL ORDER BY min(_batch_id)"))
                    .as("each acknowledged batch, once and in turn")
                    .isEqualTo(workload.jobs(Job.Landing.class).stream()
                            .filter(job -> job.datasets().contains(dataset))
                            .map(job -> job.fileOf(dataset) + "," + Job.Landing.ROWS + ",1")
                            .toList());
        }
        assertThat(stack.rows("""
                        SELECT count(*) FROM (SELECT _assay_op FROM bronze.accounts UNION ALL SELECT _assay_op FROM bronze.postings)
                        WHERE _assay_op IN ('insert', 'update', 'delete')
                        """))
                .as("each of the bank's changes, once")
                .containsExactly(Integer.toString(bank.changes()));
    }

    private void checkDeliveries(Stack stack) {
        List<String> published = workload.jobs(Billing.Delivery.class).stream()
                .filter(delivery -> !delivery.blocked())
                .flatMap(delivery -> delivery.rows().stream())
                .toList();
        for (String rows : List.of("id, cents FROM silver.invoices", "invoice, cents FROM silver.charges")) {
            assertThat(stack.rows("SELECT " + rows + " ORDER BY ALL"))
                    .as("all of each good delivery, and nothing of a blocked one")
                    .isEqualTo(published);
        }
    }

    private static void checkCopies(Stack stack) throws IOException, SQLException {
        try (Analyst analyst = new Analyst(stack)) {
            Stream.concat(Stream.of("gold.revenue", "gold.fees"), IncrementalBuilds.MODELS.keySet().stream())
                    .forEach(model -> await().atMost(Clients.PATIENCE)
                            .pollDelay(Duration.ZERO)
                            .untilAsserted(() -> assertThat(analyst.rows("SELECT * FROM " + model))
                                    .as("the copy of " + model)
                                    .containsExactlyInAnyOrderElementsOf(sorted(stack, model))));
        }
    }

    private static List<String> sorted(Stack stack, String table) {
        return stack.rows("FROM " + table + " ORDER BY ALL");
    }
}
