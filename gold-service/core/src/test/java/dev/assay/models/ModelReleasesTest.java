package dev.assay.models;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.batches.ModelOutcome.Status;
import dev.assay.api.environments.Trial;
import dev.assay.api.registry.Model;
import dev.assay.api.runs.BuildPlan;
import dev.assay.api.runs.BuildPlan.Reason;
import dev.assay.api.runs.RefreshRequest;
import dev.assay.api.runs.ReleaseOrder;
import dev.assay.api.runs.RollbackRequest;
import dev.assay.api.runs.Rollout;
import dev.assay.api.runs.Selection;
import dev.assay.core.Cancellation;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import dev.assay.silver.Deliveries;
import dev.assay.silver.Delivery;
import dev.assay.silver.Order;
import dev.assay.silver.TestLake;
import dev.assay.tables.Lake;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Two datasets, t and u, each with a column n. The registry is played by a few lines. */
class ModelReleasesTest {
    private static final String PAIR = "SELECT (FROM gold.a), (FROM gold.b)";

    private final ExecutorService workers = Executors.newFixedThreadPool(2);
    private final Map<TableName, Model> models = new LinkedHashMap<>();
    private final Map<TableName, String> groups = new HashMap<>();
    private final Map<Boolean, ModelReleases> releases = new ConcurrentHashMap<>();
    private final AtomicInteger plansAsked = new AtomicInteger();
    private TestLake lake;
    private Runnable betweenBuilds = () -> {};

    @BeforeEach
    void twoDatasets(@TempDir Path folder) {
        lake = new TestLake(folder);
        for (String dataset : List.of("t", "u")) {
            lake.dataset(dataset).lenient("name: n, logicalType: integer");
            load(dataset, 1);
        }
    }

    @AfterEach
    void stop() {
        workers.shutdownNow();
    }

    @Test
    void noReaderSeesOneModelWithoutTheOtherNorABatchThatCameMeanwhile() {
        model("gold.a", "SELECT sum(n) AS n FROM silver.t_v1");
        model("gold.b", "SELECT sum(n) AS n FROM silver.t_v1, (SELECT n AS m FROM gold.a)");
        follow("t");
        load("t", 2);
        List<String> seen = new CopyOnWriteArrayList<>();
        betweenBuilds = () -> {
            seen.addAll(lake.rows(PAIR));
            load("t", 100 + seen.size());
        };

        ModelReleases.Result result = follow("t");

        assertThat(seen).containsExactly("1|1", "1|1");
        assertThat(lake.rows(PAIR)).containsExactly("3|3");
        assertThat(result.release().orElseThrow().tables()).containsExactlyElementsOf(models.keySet());
    }

    @Test
    void aReleaseLikeTheLastAsksForOnePlanAndStillBuildsTodaysModels() {
        model("gold.a", "SELECT sum(n) AS n FROM silver.t_v1");
        follow("t");
        model("gold.a", "SELECT 10 * sum(n) AS n FROM silver.t_v1");
        plansAsked.set(0);

        release(orderFor(List.of("t")), true);

        assertThat(plansAsked).hasValue(1);
        assertThat(lake.rows("FROM gold.a")).containsExactly("10");

        model("gold.a", "SELECT 7 AS n FROM silver.u_v1");
        model("gold.b", "SELECT sum(n) AS n FROM silver.t_v1");
        assertThat(statuses(follow("t"))).containsOnlyKeys("b");
        assertThat(lake.rows(PAIR)).containsExactly("10|1");
    }

    @Test
    void anotherRunsBatchShowsInAllItsReadersOrInNone() {
        model("gold.a", "SELECT sum(n) AS n FROM silver.u_v1 WHERE EXISTS (FROM silver.t_v1)");
        model("gold.b", "SELECT sum(n) AS n FROM silver.u_v1");
        follow("u");
        load("t", 2);
        assertThat(statuses(follow("t"))).containsOnlyKeys("a");

        load("u", 5);
        load("t", 3);

        assertThat(statuses(follow("t"))).containsOnlyKeys("a", "b");
        assertThat(lake.rows(PAIR)).containsExactly("6|6");
    }

    @Test
    void aBatchThatSilversModelHasYetToFollowIsLeftToItsOwnRun() {
        model("silver.m", "SELECT n FROM silver.u_v1");
        model("gold.a", "SELECT sum(n) AS n FROM silver.u_v1 WHERE EXISTS (FROM silver.t_v1)");
        model("gold.b", "SELECT sum(n) AS n FROM silver.m");
        follow("u");
        load("u", 5);
        load("t", 2);

        assertThat(statuses(follow("t"))).containsEntry("a", Status.BUILT);
        assertThat(lake.rows(PAIR)).containsExactly("1|1");

        follow("u");
        assertThat(lake.rows(PAIR)).containsExactly("6|6");
    }

    @Test
    void aBatchThatShowsThroughSilversModelShowsInItsDatasetsReadersToo() {
        model("silver.m", "SELECT n FROM silver.u_v1");
        model("gold.a", "SELECT sum(n) AS n FROM silver.m WHERE EXISTS (FROM silver.t_v1)");
        model("gold.b", "SELECT sum(n) AS n FROM silver.u_v1");
        follow("u");
        load("u", 5);
        release(orderFor(List.of("u")), false);
        load("t", 2);

        follow("t");

        assertThat(lake.rows(PAIR)).containsExactly("6|6");
    }

    /** Each delivery is one bit of a sum. Runs take their three steps in any order beside each other. */
    @ParameterizedTest
    @ValueSource(longs = {1, 2, 23, 25})
    void howeverRunsOverlapGoldShowsADeliveryEverywhereOrNowhere(long seed) {
        Random random = new Random(seed);
        List<String> datasets = List.of("t", "u", "v", "w");
        for (String dataset : List.of("v", "w")) {
            lake.dataset(dataset).lenient("name: n, logicalType: integer");
            load(dataset, 1);
        }
        Map<String, String> sources = new TreeMap<>();
        datasets.forEach(dataset -> sources.put("silver." + dataset + "_v1", dataset));
        for (String dataset : List.of("t", "u")) {
            model("silver.of_" + dataset, "SELECT n FROM silver." + dataset + "_v1");
            sources.put("silver.of_" + dataset, dataset);
        }
        List<String> tables = List.copyOf(sources.keySet());
        for (String table : tables) {
            String beside = tables.get(random.nextInt(tables.size()));
            model(
                    table.replace("silver.", "gold.sum_").replace("_v1", ""),
                    "SELECT '%s' AS dataset, sum(n) AS n FROM %s WHERE EXISTS (FROM %s)"
                            .formatted(sources.get(table), table, random.nextBoolean() ? table : beside));
        }
        String sums = models.keySet().stream()
                .filter(table -> table.layer() == Layer.GOLD)
                .map(table -> "FROM " + table)
                .collect(Collectors.joining(" UNION ALL "));
        release(orderFor(datasets), false);
        release(orderFor(datasets), true);
        List<List<String>> deliveries = new ArrayList<>();
        List<List<String>> inSilver = new ArrayList<>();
        List<List<String>> inGold = new ArrayList<>();

        while (deliveries.size() < 5 || !inSilver.isEmpty() || !inGold.isEmpty()) {
            int step = random.nextInt(3);
            if (step == 0 && deliveries.size() < 5) {
                List<String> members = random.ints(2, 0, datasets.size())
                        .distinct()
                        .mapToObj(datasets::get)
                        .toList();
                deliveries.add(members);
                deliver(members, 1 << deliveries.size());
                inSilver.add(members);
            } else if (step == 1 && !inSilver.isEmpty()) {
                inGold.add(inSilver.remove(random.nextInt(inSilver.size())));
                release(orderFor(inGold.get(inGold.size() - 1)), false);
            } else if (step == 2 && !inGold.isEmpty()) {
                release(orderFor(inGold.remove(random.nextInt(inGold.size()))), true);
                List<String> rows = lake.rows(sums);
                boolean last = inSilver.isEmpty() && inGold.isEmpty();
                for (int i = 0; i < deliveries.size(); i++) {
                    List<String> members = deliveries.get(i);
                    int bit = 2 << i;
                    assertThat(rows.stream()
                                    .filter(row -> members.contains(row.substring(0, 1)))
                                    .map(row -> (Integer.parseInt(row.substring(2)) & bit) != 0)
                                    .distinct())
                            .as("%d of %s in %s", bit, deliveries, rows)
                            .hasSize(1)
                            .allMatch(shows -> shows || !last);
                }
            }
        }
    }

    @Test
    void aStoppedModelOfSilverHoldsBackOnlyItsReaders() {
        model("silver.m", "SELECT if(n = 5, error('no'), n) AS n FROM silver.u_v1");
        model("gold.a", "SELECT sum(n) AS n FROM silver.u_v1 WHERE EXISTS (FROM silver.t_v1)");
        model("gold.b", "SELECT sum(n) AS n FROM silver.m");
        follow("u");
        load("u", 5);

        assertThat(statuses(follow("u"))).containsEntry("a", Status.BUILT).containsEntry("b", Status.SKIPPED);
        load("t", 2);
        follow("t");

        assertThat(lake.rows(PAIR)).containsExactly("6|1");
    }

    @Test
    void aDeliveryThatAStoppedModelNeverFollowedHoldsBackNoLaterBatch() {
        model("silver.m", "SELECT if(n = 5, error('no'), n) AS n FROM silver.u_v1");
        model("gold.a", "SELECT sum(n) AS n FROM silver.t_v1");
        model("gold.b", "SELECT sum(n) AS n FROM silver.m WHERE EXISTS (FROM silver.t_v1)");
        release(orderFor(List.of("u")), false);
        follow("t");
        deliver(List.of("t", "u"), 5);
        release(orderFor(List.of("t", "u")).after(List.of(TableName.parse("silver.m"))), true);

        load("t", 10);
        follow("t");

        assertThat(lake.rows(PAIR)).containsExactly("16|1");
    }

    @Test
    void aFailedModelStaysBehindAloneUnlessItHasAGroup() {
        model("gold.a", "SELECT sum(if(n = 5, error('no'), n)) AS n FROM silver.t_v1");
        model("gold.b", "SELECT sum(n) AS n FROM silver.t_v1");
        model("gold.c", "FROM gold.b");
        model("gold.d", "SELECT sum(n) AS n FROM silver.t_v1");
        follow("t");
        load("t", 5);
        follow("t");
        assertThat(lake.rows(PAIR)).containsExactly("1|6");

        List.of("gold.a", "gold.b").forEach(table -> groups.put(TableName.parse(table), "books"));
        load("t", 10);
        ModelReleases.Result result = follow("t");

        assertThat(statuses(result))
                .isEqualTo(Map.of("a", Status.FAILED, "b", Status.SKIPPED, "c", Status.SKIPPED, "d", Status.BUILT));
        assertThat(result.models().get(1).reason()).isEqualTo("gold.a of its publishGroup books is failed");
        assertThat(lake.rows(PAIR + ", (FROM gold.c), (FROM gold.d)")).containsExactly("1|6|6|16");
    }

    @Test
    void aCrashBeforeThePublicationLeavesNothingAndARaceIsRunAgain() {
        model("gold.a", "SELECT sum(n) AS n FROM silver.t_v1");
        model("gold.b", "FROM gold.a");
        follow("t");
        load("t", 2);
        lake.catalog.atNextRelease(commit -> {
            throw new IllegalStateException("killed");
        });
        assertThatThrownBy(() -> follow("t")).hasMessage("killed");
        assertThat(lake.rows(PAIR)).containsExactly("1|1");

        lake.catalog.atNextRelease(commit -> {
            lake.build("gold.b", "SELECT 0 AS n");
            commit.run();
        });
        follow("t");

        assertThat(lake.catalog.faultsFired()).isEqualTo(2);
        assertThat(lake.rows(PAIR)).containsExactly("3|3");
    }

    @Test
    void aRollbackAndItsReadersAreOneRelease() {
        model("gold.a", "SELECT sum(n) AS n FROM silver.t_v1");
        model("gold.b", "FROM gold.a");
        follow("t");
        load("t", 2);
        follow("t");

        ModelReleases.Result result =
                release(ReleaseOrder.of(new RollbackRequest(TableName.parse("gold.a"), 1, null, null)), true);

        assertThat(result.release().orElseThrow().tables()).hasSize(2);
        assertThat(lake.rows(PAIR)).containsExactly("1|1");
    }

    @Test
    void aRollbackTakesItsGroupBackToTheSameRelease() {
        model("gold.a", "SELECT sum(n) AS n FROM silver.t_v1");
        model("gold.b", "SELECT count(*) AS n FROM silver.t_v1");
        List.copyOf(models.keySet()).forEach(table -> groups.put(table, "books"));
        for (int value : List.of(10, 20, 30)) {
            load("t", value);
            follow("t");
        }

        release(
                new ReleaseOrder(
                        Selection.of(List.of(), List.copyOf(models.keySet())),
                        null,
                        false,
                        null,
                        new RollbackRequest(TableName.parse("gold.a"), 2, null, null),
                        null,
                        null,
                        List.of()),
                true);
        load("t", 40);

        assertThat(statuses(follow("t")).values()).containsOnly(Status.HELD);
        assertThat(lake.rows(PAIR)).containsExactly("31|3");
    }

    @Test
    void whatATrialComputedIsCopiedUnlessItsInputsHaveMoved() {
        model("gold.a", "SELECT sum(n) + random() AS n FROM silver.t_v1");
        model("gold.b", "SELECT n + random() AS n FROM gold.a");
        Trial.Order order = new Trial.Order(
                new Trial("x", null, List.of(), Map.of()),
                List.copyOf(models.values()),
                List.of(),
                List.of(),
                null,
                null);
        Lake own = lake.lake.environment("x");
        Trial trial = new TrialBuilds(lake.lake, own, lake.engine, order, new Cancellation())
                .run(workers)
                .trial();
        assertThat(lake.lake.tables(Layer.GOLD)).isEmpty();
        ReleaseOrder rollout = ReleaseOrder.of(new RefreshRequest(List.of(), List.copyOf(models.keySet()))
                .as(new Rollout("x", List.of(), List.of(), false)));
        TrialTables tables = new TrialTables(lake.lake, own, trial);

        release(rollout, true);
        assertThat(models.keySet())
                .allSatisfy(table -> assertThat(tables.movementOf(table, lake.settings, new Cancellation())
                                .orElseThrow()
                                .rowsNew())
                        .isZero());

        load("t", 10);
        release(rollout, true);
        assertThat(lake.rows("SELECT n >= 11 FROM gold.b")).containsExactly("true");
        assertThat(tables.movementOf(TableName.parse("gold.b"), lake.settings, new Cancellation())
                        .orElseThrow()
                        .rowsNew())
                .as("against the version with the same batches")
                .isZero();

        lake.lake.purgeEnvironment("x", Layer.GOLD);
        assertThat(own.tables(Layer.GOLD)).isEmpty();
        assertThat(lake.rows("SELECT count(*) FROM gold.a")).containsExactly("1");
    }

    private void load(String dataset, int value) {
        assertThat(lake.dataset(dataset).load("n\n" + value + "\n").accepted()).isTrue();
    }

    private void deliver(List<String> datasets, int value) {
        List<Delivery.Member> members = datasets.stream()
                .map(dataset -> new Delivery.Member(
                        lake.dataset(dataset).land("n\n" + value + "\n"), List.of(), List.of(lake.major)))
                .toList();
        new Deliveries(lake.silver(), Order.plain("d" + value)).promote(new Delivery("d" + value, members), false);
    }

    private static ReleaseOrder orderFor(List<String> datasets) {
        return ReleaseOrder.of(
                Selection.of(
                        List.of(),
                        datasets.stream()
                                .map(dataset -> TableName.versioned(Layer.SILVER, dataset, 1))
                                .toList()),
                null);
    }

    private void model(String table, String sql) {
        Model withInputs = lake.model(table, sql, "", "");
        models.put(withInputs.table(), new Model(withInputs.table(), "model.sql", sql, withInputs.inputs()));
    }

    private static Map<String, Status> statuses(ModelReleases.Result result) {
        return result.models().stream()
                .collect(Collectors.toMap(model -> model.table().name(), ModelOutcome::status));
    }

    /** As a load's run does; gives gold's part. */
    private ModelReleases.Result follow(String dataset) {
        ReleaseOrder order = orderFor(List.of(dataset));
        List<TableName> stopped = release(order, false).models().stream()
                .filter(model -> model.status().stopsDownstream())
                .map(ModelOutcome::table)
                .toList();
        return release(order.after(stopped), true);
    }

    private Set<TableName> downstreamOf(List<TableName> tables) {
        Set<TableName> reached = new HashSet<>(tables);
        models.values().forEach(model -> {
            if (model.inputs().stream().map(Model.Input::table).anyMatch(reached::contains)) {
                reached.add(model.table());
            }
        });
        return reached;
    }

    private ModelReleases.Result release(ReleaseOrder order, boolean gold) {
        List<TableName> named = order.selection().tables();
        ModelReleases service =
                releases.computeIfAbsent(gold, layer -> new ModelReleases(lake.lake, lake.engine, new ExpectedPlans()));
        return service.release(order, new ModelReleases.Job() {
            @Override
            public String runId() {
                return "run";
            }

            @Override
            public Cancellation cancellation() {
                return new Cancellation();
            }

            @Override
            public Executor workers() {
                return workers;
            }

            @Override
            public ModelOutcome observe(TableName model, Supplier<ModelOutcome> build) {
                ModelOutcome outcome = build.get();
                betweenBuilds.run();
                return outcome;
            }

            @Override
            public BuildPlan plan(List<TableName> moved) {
                plansAsked.incrementAndGet();
                Set<TableName> asked = downstreamOf(named);
                Set<TableName> all = downstreamOf(moved);
                all.removeIf(moved::contains);
                all.addAll(asked);
                return new BuildPlan(models.values().stream()
                        .filter(model -> all.contains(model.table())
                                && model.table().layer().holdsModels() == gold)
                        .map(model -> new BuildPlan.Step(
                                model.table(),
                                named.contains(model.table())
                                        ? Reason.NAMED
                                        : asked.contains(model.table()) ? Reason.FOLLOWS : Reason.SHARES_AN_INPUT,
                                model.inputs().stream()
                                        .map(Model.Input::table)
                                        .filter(models::containsKey)
                                        .toList(),
                                groups.get(model.table()),
                                model,
                                null))
                        .toList());
            }
        });
    }
}
