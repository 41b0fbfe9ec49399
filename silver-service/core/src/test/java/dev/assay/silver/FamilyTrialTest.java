package dev.assay.silver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.batches.Preview;
import dev.assay.core.TableName;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A parent and its child whose contracts change together, in a plan and in a trial. */
class FamilyTrialTest {
    private static final String ID = "name: id, logicalType: integer, primaryKey: true";
    private static final String KEY = "name: other, logicalType: integer, relationships: [{to: parent.id}]";
    private static final Order PLAN = Order.plain("plan");

    private TestLake lake;

    @BeforeEach
    void oneChildWaitsForARejectedParent(@TempDir Path folder) {
        lake = new TestLake(folder).dataset("parent").lenient(ID, size(10));
        lake.load("id,size,code\n1,1,7\n2,50,8\n");
        lake.dataset("child").lenient(ID, KEY).load("id,other,code\n10,1,7\n20,2,8\n");
    }

    private static String size(int maximum) {
        return "name: size, logicalType: integer, logicalTypeOptions: {maximum: " + maximum + "}";
    }

    private long rowsInTrial(String table) {
        return lake.lake.environment("x").get(TableName.parse(table)).rows();
    }

    @Test
    void aChildIsPlannedAgainstItsParentAsThatWillBe() {
        LiveMajor parent = lake.dataset("parent")
                .contract("1.1.0", List.of(), ID, size(100), "name: code, logicalType: integer")
                .major;
        LiveMajor child = lake.dataset("child")
                .contract(
                        "1.1.0",
                        List.of(),
                        ID,
                        KEY,
                        "name: code, logicalType: integer, relationships: [{to: parent.code}]")
                .major;

        Preview preview = lake.silver().preview(child, List.of(parent), null, PLAN);

        assertThat(preview.checks()).isEmpty();
        assertThat(preview.admitted()).isEqualTo(1);
        assertThat(lake.rows("SELECT (SELECT count(*) FROM silver.parent_v1), count(*) FROM silver.child_v1"))
                .containsExactly("1|1");
    }

    @Test
    void inATrialEveryMajorOfTheChildFindsTheParentsThatAreAdmitted() {
        LiveMajor older = lake.major;
        LiveMajor newer = lake.contract("2.0.0", List.of(), ID, KEY + ", required: true").major;
        LiveMajor parent = lake.dataset("parent").contract("1.1.0", List.of(), ID, size(100)).major;
        lake.silver().preview(parent, List.of(), null, "x", PLAN);

        assertThat(lake.silver().follow(older, List.of(parent), "x", PLAN).admitted())
                .isEqualTo(1);
        lake.silver().follow(newer, List.of(parent), "x", PLAN);

        assertThat(rowsInTrial("silver.child_v1")).isEqualTo(2);
        assertThat(rowsInTrial("silver.child_v2")).isEqualTo(2);
        assertThat(lake.rows("SELECT count(*) FROM silver.child_v1")).containsExactly("1");
    }
}
