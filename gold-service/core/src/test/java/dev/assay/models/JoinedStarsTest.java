package dev.assay.models;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.registry.Model;
import dev.assay.core.Cancellation;
import dev.assay.core.TableName;
import dev.assay.engine.Scope;
import dev.assay.engine.duckdb.UserSql;
import dev.assay.silver.TestLake;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.types.Types.NestedField;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each side of a join brings Assay's own columns, and a model has the first side's. */
class JoinedStarsTest {
    private static final String JOIN = "SELECT * FROM silver.t_v1 a JOIN silver.t_v1 b USING (id)";

    @TempDir
    Path folder;

    private TestLake loaded() {
        TestLake lake = new TestLake(folder).lenient("name: id, logicalType: integer");
        lake.load("id\n7\n");
        return lake;
    }

    @Test
    void aColumnWithTheNameThatDuckDbWouldGiveTheSecondKeepsItsValue() {
        TestLake lake = loaded();
        lake.build("gold.m", JOIN.replace("*", "*, 9 AS _row_1"));
        assertThat(lake.rows("FROM gold.m")).containsExactly("7|1|1|9");
    }

    @Test
    void aViewHasThemOnceAndCanBeJoinedAgain() {
        TestLake lake = loaded();
        Scope scope = new Scope(
                Map.of(lake.major.silver(), lake.lake.get(lake.major.silver()).files()),
                List.of(new Model.View(TableName.parse("silver.both"), JOIN, List.of())),
                null);
        try (UserSql sql = UserSql.bind(
                lake.settings, new Cancellation(), "SELECT * FROM silver.both JOIN silver.t_v1 USING (id)", scope)) {
            assertThat(sql.tableSchema().columns()).map(NestedField::name).containsExactly("id", "_batch_id", "_row");
        }
    }
}
