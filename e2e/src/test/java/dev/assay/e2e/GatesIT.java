package dev.assay.e2e;

import static dev.assay.e2e.SharedStack.inbox;
import static dev.assay.e2e.SharedStack.stack;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Nobody reads unchecked data. */
@OnSharedStack
class GatesIT {
    private static final int ROWS = 20_000;
    private static final String SUMMARY = "SELECT count(*), min(cents), max(cents) FROM ";

    /** Every version of the table has one price in all its rows. */
    private static Result load(int cents) {
        return stack.load(
                "prices",
                IntStream.range(0, ROWS)
                        .mapToObj(id -> id + "," + cents + "\n")
                        .collect(Collectors.joining("", "id,cents\n", "")));
    }

    private static String whole(int cents) {
        return ROWS + "," + cents + "," + cents;
    }

    private static void apply() {
        stack.write(
                "prices/contracts/prices.yaml",
                Stack.contract(
                        "prices",
                        "1.0.0",
                        "status: active\nsupport: [{channel: alerts, url: '" + inbox.url("pricing") + "'}]",
                        "name: id, logicalType: integer, primaryKey: true",
                        "name: cents, logicalType: integer, quality: [{name: positive, type: sql, query: 'SELECT min({property}) FROM {object}', mustBeGreaterThan: 0}]"));
        stack.write("prices/silver/price_list.sql", "SELECT id, cents FROM silver.prices");
        stack.write("prices/gold/shelf.sql", "FROM silver.price_list");
        stack.write(
                "prices/gold/shelf.yaml",
                Stack.contract(
                        "shelf",
                        "1.0.0",
                        "status: active",
                        "name: id, logicalType: integer",
                        "name: cents, logicalType: integer, quality: [{name: no_spike, type: sql, mustBeLessThan: 2,"
                                + " query: 'SELECT (SELECT sum(cents) FROM {object}) / (SELECT sum(cents) FROM {previous})'}]"));
        stack.write("prices/platinum/shelf_features.sql", "FROM gold.shelf");
        stack.assay("apply", stack.folder.resolve("prices")).exits(0);
    }

    @Test
    void aReaderOnlyEverSeesAWholeCheckedVersion() throws Exception {
        apply();
        load(100).exits(0);
        AtomicBoolean done = new AtomicBoolean();
        ExecutorService readers = Executors.newCachedThreadPool();
        try (Analyst analyst = new Analyst(stack)) {
            Future<Set<String>> silver = readers.submit(() -> poll(done, () -> stack.rows(SUMMARY + "silver.prices")));
            Future<Set<String>> gold = readers.submit(() -> poll(done, () -> stack.rows(SUMMARY + "gold.shelf")));
            Future<Set<String>> postgres = readers.submit(() -> poll(done, () -> analyst.rows(SUMMARY + "gold.shelf")));

            load(-1).exits(1).says("positive: -1", "--accept positive");
            load(900).exits(1).says("gold.shelf: blocked", "no_spike: 9", "platinum.shelf_features: skipped");
            load(110).exits(0);
            done.set(true);

            assertThat(silver.get()).containsExactly(whole(100), whole(900), whole(110));
            assertThat(gold.get()).containsExactly(whole(100), whole(110));
            assertThat(postgres.get()).containsExactly(whole(100), whole(110));
            assertThat(inbox.first("pricing", "model.blocked")).contains("no_spike", "platinum.shelf_features");

            String run = load(500).exits(1).out().replaceFirst("(?s).*\nrun (\\w+).*", "$1");
            stack.assay("retry", run).exits(1);
            stack.assay("retry", run, "--accept", "nospike", "--reason", "typo")
                    .exits(2)
                    .says("It failed no_spike");
            stack.assay("retry", run, "--accept", "no_spike", "--reason", "new price list")
                    .exits(0)
                    .says("accepted", "platinum.shelf_features: built");
            assertThat(analyst.rows(SUMMARY + "platinum.shelf_features")).containsExactly(whole(500));
            assertThat(inbox.first("pricing", "checks.waived")).contains("new price list");

            stack.write("prices/gold/shelf.sql", "SELECT *, 1 AS xmin FROM silver.price_list");
            stack.assay("apply", stack.folder.resolve("prices"));
            assertThat(inbox.first("pricing", "copy.stuck")).contains("gold.shelf", "xmin");
            stack.write("prices/gold/shelf.sql", "FROM silver.price_list");
            stack.assay("apply", stack.folder.resolve("prices")).exits(0);
        } finally {
            done.set(true);
            readers.shutdown();
        }
    }

    /** What was seen, in order. The last look comes after the end. */
    private static Set<String> poll(AtomicBoolean done, Callable<List<String>> read) throws Exception {
        Set<String> seen = new LinkedHashSet<>();
        for (boolean last = false; !last; Thread.sleep(20)) {
            last = done.get();
            seen.addAll(read.call());
        }
        return seen;
    }
}
