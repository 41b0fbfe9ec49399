package dev.assay.query.overview;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.access.AccessRole;
import dev.assay.api.access.Caller;
import dev.assay.api.batches.Build;
import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.batches.RowCounts;
import dev.assay.api.batches.Verdict;
import dev.assay.api.checks.Check;
import dev.assay.api.lineage.LineageGraph;
import dev.assay.api.query.TableDescription;
import dev.assay.api.registry.DatasetEntry;
import dev.assay.api.registry.TableEntry;
import dev.assay.core.Json;
import dev.assay.core.TableName;
import dev.assay.query.overview.Health.Condition;
import dev.assay.query.overview.Overview.TableState;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Orders feed gold.revenue, which finance reads. Wages feed nothing. */
class RoleViewTest {
    private static final TableName ORDERS = TableName.parse("silver.orders_v1");
    private static final TableName REVENUE = TableName.parse("gold.revenue");
    private static final Check SPIKE = new Check(
            "no_spike",
            Check.Severity.ERROR,
            Check.Status.FAILED,
            new BigDecimal("31337"),
            "below 31337",
            "31337",
            null);
    private static final Caller ANALYST = Caller.of("a", AccessRole.ANALYST, List.of(), List.of());
    private static final Caller ENGINEER = Caller.of("e", AccessRole.ENGINEER, List.of(), List.of());

    private final Map<TableName, Verdict> verdicts = new HashMap<>();
    private final Map<TableName, Build> builds = new HashMap<>();
    private final List<String> gaps = new ArrayList<>();

    @Test
    void anAnalystLearnsThatAnInputIsBlockedAndWhoOwnsItButNoValue() {
        verdicts.put(ORDERS, blocked());

        Overview seen = seenBy(ANALYST);

        assertThat(seen.tables())
                .map(table -> table.table() + " " + table.health().state() + " " + table.readable())
                .containsExactly(
                        "bronze.orders HEALTHY false", "silver.orders_v1 BLOCKED false", "gold.revenue BEHIND true");
        assertThat(state(seen, ORDERS).health().why())
                .isEqualTo("Batch 2 of orders was stopped by the check no_spike.");
        assertThat(state(seen, ORDERS).owner()).isEqualTo("team-orders");
        assertThat(state(seen, ORDERS).description()).isNull();
        assertThat(seen.consumers()).containsExactly(new Overview.Reader("finance", List.of(REVENUE)));
        assertThat(Json.write(seen)).doesNotContain("31337", "the-run", "wages");
    }

    @Test
    void aBlockedModelIsBlockedForEveryoneAndOnlyAnEngineerGetsWhatWasMeasured() {
        ModelOutcome outcome = ModelOutcome.notBuilt(REVENUE, ModelOutcome.Status.BLOCKED, SPIKE.summary())
                .warned(List.of(SPIKE));
        builds.put(REVENUE, new Build(1, "the-run", Instant.EPOCH, outcome));

        assertThat(state(seenBy(ENGINEER), REVENUE).health())
                .isEqualTo(new Health(Condition.BLOCKED, SPIKE.summary(), REVENUE, "the-run"));
        assertThat(state(seenBy(ANALYST), REVENUE).health().state()).isEqualTo(Condition.BLOCKED);
        assertThat(state(seenBy(ANALYST), REVENUE).checks()).map(Check::name).containsExactly("no_spike");
        assertThat(Json.write(seenBy(ANALYST))).doesNotContain("31337", "the-run");
    }

    @Test
    void aProducerGetsItsOwnDatasetInFullAndNothingElse() {
        verdicts.put(ORDERS, blocked());

        Overview seen = seenBy(Caller.of("p", AccessRole.PRODUCER, List.of(), List.of("orders")));

        assertThat(seen.tables()).map(TableState::table).containsExactly(TableName.bronze("orders"), ORDERS);
        assertThat(state(seen, ORDERS).health().runId()).isEqualTo("the-run");
        assertThat(state(seen, ORDERS).rejected()).isEqualTo(5);
        assertThat(Json.write(seen)).doesNotContain("wages", "revenue");
    }

    @Test
    void aBatchThatWasGivenUpLeavesNeitherTroubleNorFailedChecks() {
        verdicts.put(ORDERS, blocked().withdrawnBy("revert"));

        TableState orders = state(seenBy(ENGINEER), ORDERS);

        assertThat(orders.health().state()).isEqualTo(Condition.HEALTHY);
        assertThat(orders.checks()).isEmpty();
    }

    @Test
    void whileAServiceIsSilentNothingIsHealthy() {
        gaps.add("silver-service is out of reach");

        assertThat(seenBy(ANALYST).tables())
                .map(table -> table.health().state())
                .containsOnly(Condition.UNKNOWN);
    }

    private static TableState state(Overview overview, TableName table) {
        return overview.tables().stream()
                .filter(each -> each.table().equals(table))
                .findFirst()
                .orElseThrow();
    }

    private static Verdict blocked() {
        return new Verdict(
                "orders",
                1,
                2,
                Instant.EPOCH,
                "1.0.0",
                "the-run",
                Verdict.Status.BLOCKED,
                SPIKE.summary(),
                RowCounts.blocked(9, 0),
                0,
                0,
                List.of(),
                List.of(SPIKE),
                List.of(),
                List.of(),
                List.of());
    }

    private Overview seenBy(Caller caller) {
        Map<TableName, TableDescription> tables = Stream.of(
                        "bronze.orders",
                        "silver.orders_v1",
                        "quarantine.orders_v1",
                        "gold.revenue",
                        "bronze.wages",
                        "silver.wages_v1")
                .map(TableName::parse)
                .collect(Collectors.toMap(
                        name -> name,
                        name -> new TableDescription(
                                name,
                                null,
                                null,
                                null,
                                TableEntry.State.LIVE,
                                null,
                                5,
                                List.of(),
                                List.of(),
                                null,
                                null,
                                false,
                                false,
                                null)));
        Map<String, List<LineageGraph.Edge>> edges = Stream.of(
                        "bronze.orders silver.orders_v1",
                        "silver.orders_v1 gold.revenue",
                        "gold.revenue consumer:finance",
                        "bronze.wages silver.wages_v1",
                        "silver.wages_v1 consumer:wages-office")
                .map(pair -> pair.split(" ", 2))
                .map(pair -> new LineageGraph.Edge(pair[0], pair[1], List.of()))
                .collect(Collectors.groupingBy(LineageGraph.Edge::to));
        DatasetEntry.Major major = new DatasetEntry.Major(
                1, "1.0.0", 1, TableEntry.State.LIVE, false, null, null, List.of(), List.of(), List.of());
        Map<String, DatasetEntry> datasets = Stream.of("orders", "wages")
                .collect(Collectors.toMap(
                        name -> name,
                        name -> new DatasetEntry(name, name, "shop", "team-" + name, List.of(major), List.of())));
        return RoleView.of(
                new LakeState(
                        tables, edges, datasets, Map.of(), List.of(), Map.of(), verdicts, builds, Map.of(), Map.of(),
                        gaps),
                caller);
    }
}
