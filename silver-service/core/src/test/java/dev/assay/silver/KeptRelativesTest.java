package dev.assay.silver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.core.TableName;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** When silver asks for a dataset's relatives, and when it has them forgotten. */
class KeptRelativesTest {
    private static final String ID = "name: id, logicalType: integer, primaryKey: true";

    @Test
    void aParentIsAskedForUnderTheLockAndNothingIsKeptAcrossIt(@TempDir Path folder) {
        TestLake lake = new TestLake(folder).dataset("parent").contract("1.0.0", List.of(), ID);
        lake.load("id\n10\n");
        LiveMajor parent = lake.major;
        lake.dataset("child")
                .contract("1.0.0", List.of(), ID, "name: owner, logicalType: integer, relationships: [{to: parent.id}]")
                .load("id,owner\n1,10\n");
        List<String> calls = new ArrayList<>();
        SilverTables silver = lake.silver().with(new Relatives() {
            @Override
            public List<LiveMajor> liveMajorsOf(String dataset) {
                calls.add(dataset);
                return List.of(parent);
            }

            @Override
            public List<String> descendantsOf(String dataset) {
                calls.add(dataset);
                return List.of();
            }

            @Override
            public TableName resolve(TableName name) {
                return name;
            }

            @Override
            public void forget() {
                calls.add("forget");
            }
        });

        assertThat(silver.promote(lake.major, lake.land("id,owner\n2,10\n3,20\n"), Order.plain("run"))
                        .orphans())
                .isOne();
        assertThat(calls).containsExactly("forget", "parent", "forget");
    }
}
