package dev.assay.registry.workflow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.api.Busy;
import dev.assay.api.registry.Plan;
import dev.assay.api.registry.Project;
import dev.assay.api.runs.BuildPlan;
import dev.assay.api.runs.BuildPlan.Reason;
import dev.assay.api.runs.Rollout;
import dev.assay.api.runs.Selection;
import dev.assay.core.Finding;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import dev.assay.engine.EngineSettings;
import dev.assay.notifications.NotifySettings;
import dev.assay.notifications.Targets;
import dev.assay.registry.environments.Basis;
import dev.assay.registry.lineage.Analyses;
import dev.assay.registry.planning.Planners;
import dev.assay.registry.state.Edit;
import dev.assay.registry.state.Registry;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Also what an environment rests on, which takes the same project. */
class BuildPlansTest {
    private static final String SHOP = """
            dataContractSpecification: 1.1.0
            id: shop
            info: {title: shop, version: 1.0.0}
            models:
              orders: {fields: {n: {type: long}}}
              items: {fields: {n: {type: long}}}
            """;
    private static final TableName ORDERS = TableName.parse("silver.orders_v1");
    private static final TableName ITEMS = TableName.parse("silver.items_v1");

    private EngineSettings engine;
    private Registry registry = Registry.EMPTY;
    private long revision;

    @BeforeEach
    void apply(@TempDir Path scratch) {
        engine = new EngineSettings(scratch, "1GB");
        save(Map.of(
                "contracts/shop.yaml", SHOP,
                "gold/fact.sql", "FROM silver.orders UNION FROM silver.items",
                "gold/stock.sql", "FROM silver.items",
                "gold/nightly.sql", "FROM gold.fact",
                "gold/nightly.yaml", own("nightly", "schedule: '@daily'"),
                "gold/apart.sql", "SELECT 1 AS n"));
    }

    @Test
    void theReadersOfAMovedInputJoinAndAScheduleWaitsUnlessABatchLeaves() {
        assertThat(plan(List.of(), null)).containsOnlyKeys("fact");
        assertThat(plan(List.of(ITEMS), null))
                .isEqualTo(Map.of("fact", Reason.FOLLOWS, "stock", Reason.SHARES_AN_INPUT));
        assertThat(new BuildPlans(registry).selected(new Selection(List.of("orders"), List.of(), Selection.Reach.ALL)))
                .extracting(model -> model.table().name())
                .containsExactly("fact", "nightly");
    }

    @Test
    void aGroupIsBuiltWholeAndMustBePublishableInOneStep() {
        save(Map.of(
                "gold/fact.yaml",
                own("fact", "publishGroup: Books"),
                "gold/apart.yaml",
                own("apart", "publishGroup: books")));
        assertThat(plan(List.of(), null)).isEqualTo(Map.of("fact", Reason.FOLLOWS, "apart", Reason.FOLLOWS));

        assertThat(tryOut(
                                Map.of(
                                        "silver/early.sql",
                                        "FROM silver.items",
                                        "silver/early.yaml",
                                        own("early", "publishGroup: books")),
                                edit())
                        .findings())
                .anyMatch(
                        finding -> finding.refuses() && finding.toString().contains("silver is published before gold"));
        assertThat(tryOut(Map.of("gold/stock.yaml", own("stock", "publishGroup: books, schedule: '@daily'")), edit())
                        .findings())
                .anyMatch(finding -> finding.refuses() && finding.toString().contains("built at other times"));
    }

    @Test
    void aRunWaitsForARolloutOfItsModelsAndNoTwoRolloutsForEachOther() {
        Rollout first = new Rollout("first", List.of(), List.of(TableName.parse("gold.fact")), false);
        Rollout second = new Rollout("second", List.of(), List.of(TableName.parse("gold.stock")), false);

        assertThatThrownBy(() -> plan(List.of(), null, first)).isInstanceOf(Busy.class);
        assertThat(plan(List.of(), null, second)).containsOnlyKeys("fact");
        assertThatThrownBy(() -> plan(List.of(ITEMS), null, second)).isInstanceOf(Busy.class);
        assertThat(plan(List.of(ITEMS), "first", first, second)).containsOnlyKeys("fact");
    }

    @Test
    void anApplyLeavesAloneWhatItsChangeDoesNotReach() {
        TableName stock = TableName.parse("gold.stock");
        BuildPlan.Request request = new BuildPlan.Request(
                Selection.of(List.of(), List.of(stock, TableName.parse("gold.apart"))),
                List.of(Layer.GOLD),
                List.of(),
                "own");

        assertThat(new BuildPlans(registry)
                        .plan(
                                request,
                                List.of(new Rollout("own", List.of(), List.of(stock), false)),
                                new Analyses(engine))
                        .steps())
                .extracting(step -> step.table().name() + " " + step.reason())
                .containsExactlyInAnyOrder("stock NAMED", "apart UNTOUCHED");
    }

    @Test
    void aChangeRestsOnWhatIsAboveAndBelowItAndOnNothingElse() {
        Map<String, String> change = Map.of("gold/fact.sql", "FROM silver.orders");
        Basis basis = basisOf(change);

        save(Map.of("gold/apart.sql", "SELECT 2 AS n", "gold/stock.sql", "SELECT n + 1 AS n FROM silver.items"));
        assertThat(basis.movedIn(registry, basisOf(change))).isEmpty();

        save(Map.of(
                "gold/nightly.sql", "SELECT n + 1 AS n FROM gold.fact",
                "gold/later.sql", "FROM gold.fact",
                "contracts/shop.yaml", SHOP.replace("1.0.0", "1.0.1").replace("title: shop", "title: store")));
        assertThat(basis.movedIn(registry, basisOf(change)))
                .containsExactly("contract shop", "model gold.later", "model gold.nightly");
    }

    private Basis basisOf(Map<String, String> files) {
        Edit edit = edit();
        Plan plan = tryOut(files, edit);
        return Basis.of(registry, edit.registry(), plan);
    }

    private Map<String, Reason> plan(List<TableName> moved, String rollout, Rollout... rollouts) {
        return new BuildPlans(registry)
                        .plan(
                                new BuildPlan.Request(
                                        Selection.of(List.of(), List.of(ORDERS)), List.of(Layer.GOLD), moved, rollout),
                                List.of(rollouts),
                                new Analyses(engine))
                        .steps()
                        .stream()
                        .collect(Collectors.toMap(step -> step.table().name(), BuildPlan.Step::reason));
    }

    private static String own(String model, String settings) {
        return "{dataContractSpecification: 1.1.0, id: %1$s, info: {title: t, version: 1.0.0}, models: {%1$s: {config: {%2$s}}}}"
                .formatted(model, settings);
    }

    private void save(Map<String, String> files) {
        Edit edit = edit();
        assertThat(tryOut(files, edit).findings()).noneMatch(Finding::refuses);
        registry = edit.registry();
    }

    private Edit edit() {
        return new Edit(registry, ++revision, Instant.EPOCH);
    }

    private Plan tryOut(Map<String, String> files, Edit edit) {
        Project project = new Project(files.entrySet().stream()
                .map(file -> new Project.File(file.getKey(), file.getValue()))
                .toList());
        Targets targets = new Targets(NotifySettings.fromEnvironment(Map.of("ASSAY_NOTIFY_SECRET", "a".repeat(32))));
        return Planners.local(engine, targets)
                .plan(project, "ann", edit, Optional.empty())
                .plan();
    }
}
