package dev.assay.silver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.batches.Rebuilt;
import dev.assay.api.batches.Verdict;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ForeignKeyTest {
    private static final String ID = "name: id, logicalType: integer, primaryKey: true";
    private static final String CHILDREN = "SELECT id FROM silver.child_v1 ORDER BY id";

    @TempDir
    Path folder;

    private TestLake family(String... parentSettings) {
        return new TestLake(folder)
                .dataset("parent")
                .contract("1.0.0", List.of(parentSettings), ID)
                .dataset("child")
                .contract(
                        "1.0.0", List.of(), ID, "name: owner, logicalType: integer, relationships: [{to: parent.id}]");
    }

    private static List<Rebuilt> loadParents(TestLake lake, String csv) {
        lake.dataset("parent").load(csv);
        lake.dataset("child");
        return lake.silver().admitOrphans("parent", Order.plain("run"));
    }

    @Test
    void anOrphanWaitsOutsideTheBudgetAndIsAdmittedWithItsParent() {
        TestLake lake = family();
        Verdict verdict = lake.load("id,owner\n1,10\n2,20\n3,\n");
        assertThat(verdict.blocked()).isFalse();
        assertThat(verdict.orphans()).isEqualTo(2);
        assertThat(lake.rows(CHILDREN)).containsExactly("3");

        assertThat(loadParents(lake, "id\n10\n")).extracting(Rebuilt::admitted).containsExactly(1L);
        assertThat(lake.rows(CHILDREN)).containsExactly("1", "3");
        assertThat(lake.rows("SELECT id, owner, _reasons FROM quarantine.child_v1"))
                .containsExactly("2|20|[\"owner: waits for its parent in parent.id\"]");
        assertThat(loadParents(lake, "id\n30\n")).isEmpty();
    }

    @Test
    void anAdmittedOrphanDoesNotReplaceALaterVersionOfItsKey() {
        TestLake lake = family();
        loadParents(lake, "id\n10\n");
        lake.load("id,owner\n1,20\n2,10\n");
        lake.load("id,owner\n1,10\n2,20\n");
        loadParents(lake, "id\n20\n");
        List<String> admitted = lake.rows("FROM silver.child_v1 ORDER BY id");
        assertThat(admitted).containsExactly("1|10|3|1", "2|20|3|2");
        lake.silver().rebuild(lake.major, Order.plain("rebuild"));
        assertThat(lake.rows("FROM silver.child_v1 ORDER BY id")).isEqualTo(admitted);
    }

    @Test
    void aParentThatWasEverAcceptedSatisfiesTheRule() {
        TestLake lake = family("loadMode: snapshot");
        loadParents(lake, "id\n10\n20\n");
        loadParents(lake, "id\n20\n");
        assertThat(lake.load("id,owner\n1,10\n2,30\n").orphans()).isOne();
        lake.silver().rebuild(lake.major, Order.plain("rebuild"));
        assertThat(lake.rows(CHILDREN)).containsExactly("1");
    }

    @Test
    void aRowMayHaveItsParentInItsOwnBatch() {
        TestLake lake = new TestLake(folder)
                .contract("1.0.0", List.of(), ID, "name: boss, logicalType: integer, relationships: [{to: t.id}]");
        assertThat(lake.load("id,boss\n2,1\n1,\n3,9\n").orphans()).isOne();
        lake.load("id,boss\n9,2\n");
        lake.silver().admitOrphans("t", Order.plain("run"));
        assertThat(lake.rows("SELECT id FROM silver.t_v1 ORDER BY id")).containsExactly("1", "2", "3", "9");
    }
}
