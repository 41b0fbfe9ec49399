package dev.assay.gold.serving;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.batches.Recomputed;
import dev.assay.api.batches.Verdict;
import dev.assay.api.registry.Model;
import dev.assay.api.serving.ServedName;
import dev.assay.core.Cancellation;
import dev.assay.maintenance.Cleanup;
import dev.assay.models.ModelTables;
import dev.assay.silver.Order;
import dev.assay.silver.TestLake;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random models over random changes: after each build, the table equals its SQL run whole, and the copy equals the table. */
class AnyChangeIT {
    private static final int MODELS = 8;
    private static final int HOT_KEYS = 6;

    /** More than a copy has that is always replaced. Few of them ever change. */
    private static final int SALES = 1_200;

    private static ServedLake served;

    @TempDir
    Path folder;

    private TestLake lake;
    private Random random;
    private final List<Model> models = new ArrayList<>();
    private final List<String> steps = new ArrayList<>();

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException, SQLException {
        served = new ServedLake(folder);
    }

    @AfterAll
    static void stop() {
        served.close();
    }

    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("assay.seeds", 1))
                .map(i -> i + Integer.getInteger("assay.seed", 1));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void incrementalBuildsAndTheirCopiesEqualWholeOnes(int seed) {
        random = new Random(seed);
        lake = new TestLake(folder);
        loadDatasets();
        defineModels(seed);
        ServingCopies copies = new ServingCopies(
                served.gold,
                lake.lake,
                served.settings,
                () -> models.stream()
                        .map(model -> new ServedName(model.table(), model.table(), null, null))
                        .toList());
        List<Runnable> mishaps = new ArrayList<>(List.of(this::revert, this::compact, this::erase, () -> {}, () -> {}));
        Collections.shuffle(mishaps, random);
        buildAndCompare(copies);
        long incremental = 0;
        for (Runnable mishap : mishaps) {
            change(random.nextBoolean() ? "sales" : "shops");
            mishap.run();
            if (random.nextBoolean()) {
                change(random.nextBoolean() ? "sales" : "shops");
            }
            incremental += buildAndCompare(copies);
        }
        assertThat(incremental).isGreaterThan(MODELS);
    }

    private void loadDatasets() {
        for (String dataset : List.of("shops", "sales")) {
            lake.dataset(dataset)
                    .contract(
                            "1.0.0",
                            List.of("deleteWhen: op = 'D'", "onAnomaly: off", "maxRemovedPercent: 100"),
                            "name: id, logicalType: integer, primaryKey: true",
                            "name: k, logicalType: integer",
                            "name: g, logicalType: string",
                            "name: v, logicalType: integer",
                            "name: op, logicalType: string",
                            "name: buyer, logicalType: string"
                                    + (dataset.equals("sales")
                                            ? ", customProperties: [{property: pii, value: true}, {property: subject, value: customer}]"
                                            : ""));
            lake.load(batch(IntStream.range(0, dataset.equals("sales") ? SALES : 30)
                    .mapToObj(id -> id < 2 * HOT_KEYS
                            ? row(id, "")
                            : "%1$d,%1$d,g%2$d,%3$d,,b%2$d".formatted(id, id % 50, id % 9))));
        }
    }

    private void defineModels(int seed) {
        List<String> tables = new ArrayList<>(
                List.of("(SELECT k, g, v FROM silver.sales_v1)", "(SELECT k, g, v FROM silver.shops_v1)"));
        RandomModels writer = new RandomModels(random, tables);
        for (int i = 0; i < MODELS; i++) {
            String name = "gold.m" + seed + "_" + i;
            models.add(lake.model(
                    name,
                    writer.select(1 + random.nextInt(3)),
                    "materialized: incremental" + (i % 4 == 3 ? ", partitionBy: ['bucket(2, g)']" : ""),
                    "g: text"));
            // Each join multiplies the rows of a key, so only small results are read again.
            if (i < MODELS / 2 && !models.get(i).sql().matches(".*JOIN.*JOIN.*")) {
                tables.add(name);
            }
        }
    }

    private Verdict change(String dataset) {
        String csv = batch(random.ints(0, 3 * HOT_KEYS)
                .distinct()
                .limit(1 + random.nextInt(5))
                .mapToObj(id -> row(id, random.nextInt(4) == 0 ? "D" : "")));
        steps.add(dataset + ": " + csv);
        return lake.dataset(dataset).load(csv);
    }

    private void revert() {
        long batch = change("shops").batchId();
        models.forEach(lake::build);
        steps.add("revert");
        lake.silver().revert(lake.major, batch, Order.plain("revert"));
    }

    private void compact() {
        steps.add("compact");
        Cleanup keepingVersions = new Cleanup(layer -> Instant.EPOCH, false);
        for (String dataset : List.of("shops", "sales")) {
            lake.dataset(dataset).silver().tidy(lake.major, keepingVersions, Order.plain("maintain"));
        }
        models.forEach(model ->
                new ModelTables(lake.lake, lake.engine).tidy(model.table(), keepingVersions, new Cancellation()));
    }

    /** The models are not told, as if the erasure's run had yet to reach them. */
    private void erase() {
        steps.add("erase");
        lake.dataset("sales").erase("b" + random.nextInt(HOT_KEYS));
    }

    /** Gives how many were built incrementally. */
    private long buildAndCompare(ServingCopies copies) {
        steps.add("build");
        long incremental = 0;
        for (Model model : models) {
            ModelOutcome outcome = lake.build(model);
            String what = model.sql() + "\n" + outcome + "\n" + steps;
            assertThat(outcome.reason()).as(what).isNull();
            Recomputed recomputed = outcome.recomputed();
            if (recomputed != null) {
                assertThat(String.valueOf(recomputed.because())).as(what).doesNotContain("could not", "cannot be");
                incremental += recomputed.whole() ? 0 : 1;
            }
            List<String> whole = sorted(lake.rows("SELECT concat(k, '/', g, '/', v) FROM (" + model.sql() + ")"));
            String stored = "SELECT concat(k, '/', g, '/', v) FROM " + model.table();
            assertThat(sorted(lake.rows(stored))).as(what).isEqualTo(whole);
            assertThat(outcome.rows()).as(what).isEqualTo(whole.size());
            // A copy that falls behind takes several versions at once.
            if (random.nextInt(4) > 0) {
                assertThat(copies.sync(model.table(), new Cancellation()).get(0).problem())
                        .as(what)
                        .isNull();
                assertThat(sorted(served.read(stored))).as(what).isEqualTo(whole);
            }
        }
        return incremental;
    }

    private String row(int id, String op) {
        return "%d,%s,%s,%d,%s,b%d"
                .formatted(
                        id,
                        random.nextInt(HOT_KEYS) == 0 ? "" : random.nextInt(HOT_KEYS),
                        List.of("a", "b", "it's", "").get(random.nextInt(4)),
                        random.nextInt(9),
                        op,
                        id % HOT_KEYS);
    }

    private static String batch(Stream<String> rows) {
        return rows.collect(Collectors.joining("\n", "id,k,g,v,op,buyer\n", "\n"));
    }

    private static List<String> sorted(List<String> rows) {
        return rows.stream().sorted().toList();
    }
}
