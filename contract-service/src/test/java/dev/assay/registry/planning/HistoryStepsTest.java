package dev.assay.registry.planning;

import static dev.assay.registry.planning.OverlaysTest.contract;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.api.registry.Plan;
import dev.assay.core.Finding;
import dev.assay.core.TableName;
import dev.assay.registry.lifecycle.Removals;
import dev.assay.registry.lineage.TableGraph;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HistoryStepsTest {
    private static final TableName M = TableName.parse("gold.m");
    private static final TableName H = TableName.parse("gold.m_history");
    private static final String SQL = "SELECT id FROM silver.d";
    private static final String KEY = "properties: [{name: id, primaryKey: true}]";
    private static final String ON = contract("m", "1.0.0", KEY + ", customProperties: {history: true}");
    private static final String OFF = contract("m", "2.0.0", KEY);
    private static final String DATASET = "properties: [{name: id, logicalType: integer, primaryKey: true%s}]";
    private static final String PERSONAL =
            contract("d", "2.0.0", DATASET.formatted(", customProperties: {subject: person}"));

    private TestRegistry test;
    private Plan first;

    @BeforeEach
    void aModelWithHistory(@TempDir Path scratch) {
        test = new TestRegistry(scratch);
        first = apply(
                "contracts/d.yaml",
                contract("d", "1.0.0", DATASET.formatted("")),
                "gold/m.sql",
                SQL,
                "gold/m.yaml",
                ON);
    }

    @Test
    void itIsATableThatOthersReadWithLineage() {
        assertThat(first.findings()).isEmpty();
        assertThat(first.models()).map(Plan.Step::name).containsExactly("gold.m", "gold.m_history");
        assertThat(apply("gold/r.sql", "SELECT id, _valid_to FROM gold.m_history")
                        .findings())
                .isEmpty();
        assertThat(TableGraph.of(test.registry).inputsOf(H)).containsExactly(M);
        assertThat(apply("gold/m.sql", SQL, "gold/m.yaml", ON).models())
                .map(Plan.Step::action)
                .containsExactly(Plan.Action.UNCHANGED);
        assertThat(errors(apply("gold/m.yaml", OFF))).contains("gold.m_history is read by the model gold.r");
        assertThatThrownBy(() -> remove("m", true)).hasMessageContaining("the model gold.r");
    }

    @Test
    void switchedOffItKeepsItsRowsUntilItsModelIsPurged() {
        assertThatThrownBy(() -> remove("m_history", true)).hasMessageContaining("is the history of gold.m");
        assertThat(apply("gold/m.yaml", OFF).refused()).isFalse();

        assertThat(test.registry.model(H)).isEmpty();
        assertThat(test.registry.renames().kept()).containsExactly(H);
        assertThat(remove("m", true)).containsExactly(M, H);
    }

    @Test
    void itGoesWithItsModel() {
        assertThat(remove("m", false)).isEmpty();

        assertThat(test.registry.models()).isEmpty();
        assertThat(test.registry.renames().kept()).containsExactlyInAnyOrder(M, H);
    }

    @Test
    void itFollowsARename() {
        Planner.Planned planned = test.applyAs(
                "ann",
                "gold/n.sql",
                SQL,
                "gold/n.yaml",
                contract("m", "1.1.0", KEY + ", customProperties: {history: true, renamedFrom: m}"));

        TableName renamed = TableName.parse("gold.n_history");
        assertThat(planned.plan().findings()).isEmpty();
        assertThat(planned.renames()).containsEntry(renamed, H);
        assertThat(test.registry.model(renamed).orElseThrow().reads()).containsExactly(TableName.parse("gold.n"));
    }

    @Test
    void nothingAboveItBecomesPersonalUntilItIsPurged() {
        assertThat(errors(apply("contracts/d.yaml", PERSONAL))).contains("no erasure could take out of gold.m_history");
        apply("gold/m.yaml", OFF);
        assertThat(errors(apply("contracts/d.yaml", PERSONAL))).contains("--purge");

        assertThat(remove("gold.m_history", true)).containsExactly(H);

        assertThat(errors(apply("contracts/d.yaml", PERSONAL))).isEmpty();
        assertThat(errors(apply("gold/m.yaml", ON.replace("1.0.0", "3.0.0")))).contains("built from personal data");
    }

    @Test
    void itsNameAndItsColumnsAreItsOwn() {
        assertThat(errors(apply("gold/m_history.sql", "SELECT 1 AS id"))).contains("is the history of gold.m");
        assertThat(errors(apply("gold/m.sql", "SELECT 1 AS id, now() AS _valid_to")))
                .contains("Give that another name");
        assertThat(errors(apply(
                        "gold/k.sql",
                        SQL,
                        "gold/k_history.sql",
                        SQL,
                        "gold/k.yaml",
                        contract("k", "1.0.0", KEY + ", customProperties: {history: true}"))))
                .contains("needs the name gold.k_history");
    }

    private List<TableName> remove(String name, boolean purge) {
        List<TableName> purged = new ArrayList<>();
        test.change(edit -> {
            purged.addAll(new Removals(edit).model(name, purge).purge());
            edit.purge(purged);
        });
        return purged;
    }

    private Plan apply(String... files) {
        return test.applyAs("ann", files).plan();
    }

    private static String errors(Plan plan) {
        return plan.findings().stream()
                .filter(Finding::refuses)
                .map(Finding::toString)
                .collect(Collectors.joining("\n"));
    }
}
