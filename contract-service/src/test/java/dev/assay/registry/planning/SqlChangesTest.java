package dev.assay.registry.planning;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.registry.Plan;
import dev.assay.core.TableName;
import dev.assay.registry.lifecycle.Removals;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a plan says of a model's new SQL. */
class SqlChangesTest {
    private static final String FIRST = "SELECT\n  1 AS a,\n  2 AS b,\n  3 AS c,\n  4 AS d\n";
    private static final String SECOND = FIRST.replace("1 AS a", "10 AS a");

    private TestRegistry project;

    @BeforeEach
    void applyTheFirst(@TempDir Path scratch) {
        project = new TestRegistry(scratch);
        assertThat(apply("ann", FIRST).models())
                .containsExactly(new Plan.Step(
                        "gold.m",
                        Plan.Action.CREATE,
                        null,
                        new Plan.Builds(false, List.of("it reads no table")),
                        List.of()));
    }

    private Plan apply(String author, String sql) {
        return project.applyAs(author, "gold/m.sql", sql).plan();
    }

    @Test
    void aChangeComesWithItsDiff() {
        Plan plan = apply("bob", SECOND.replace("\n", " \r\n"));

        assertThat(plan.findings()).isEmpty();
        assertThat(plan.models().get(0).diff().lines())
                .containsExactly(
                        "--- gold/m.sql",
                        "+++ gold/m.sql",
                        "@@ -1,5 +1,5 @@",
                        " SELECT",
                        "-  1 AS a,",
                        "+  10 AS a,",
                        "   2 AS b,",
                        "   3 AS c,",
                        "   4 AS d");
    }

    @Test
    void whatAnEditorChangesIsNeitherShownNorUndone() {
        for (String sql : new String[] {FIRST.replace("\n", "\t\r\n") + "\r\n", FIRST}) {
            Plan plan = apply("bob", sql);
            assertThat(plan.findings()).isEmpty();
            assertThat(plan.models().get(0).diff()).isNull();
        }
        assertThat(SqlText.of("\uFEFF" + FIRST)).isEqualTo(SqlText.of(FIRST));
    }

    @Test
    void aStaleCheckoutIsToldWhoseChangesItUndoes() {
        apply("bob", SECOND);
        apply("eve\033[2J", SECOND.replace("4 AS d", "40 AS d"));

        assertThat(apply("ann", FIRST.replace("\n", "\r\n")).findings())
                .singleElement()
                .asString()
                .startsWith("gold/m.sql: warning: This is an earlier SQL of gold.m")
                .contains("by bob at 1970-01-02 00:00:00 UTC and by eve\\u001B[2J at 1970-01-03");
        assertThat(apply("ann", FIRST).findings()).isEmpty();
    }

    @Test
    void soIsAnEditOnTopOfOne() {
        apply("bob", SECOND);

        assertThat(apply("ann", FIRST.replace("4 AS d", "40 AS d")).findings())
                .singleElement()
                .asString()
                .contains("looks like an edit of an earlier SQL", "by bob");
    }

    @Test
    void workOnTopOfTheLastChangeUndoesNothing() {
        String added = FIRST.replace("  2 AS b,\n", "  2 AS b,\n  5 AS e,\n");
        apply("bob", added);

        assertThat(apply("ann", added.replace("5 AS e", "6 AS e")).findings()).isEmpty();
        assertThat(apply("bob", added.replace("5 AS e", "6 AS e").replace("4 AS", "7 AS"))
                        .findings())
                .isEmpty();
        assertThat(apply("bob", added.replace("5 AS e", "6 AS e").replace("1 AS", "8 AS"))
                        .findings())
                .isEmpty();
    }

    @Test
    void theRecordIsBoundedAndGoesWithItsModel() {
        for (int n = 0; n < 21; n++) {
            apply("bob", "SELECT " + n + " AS a");
        }
        assertThat(project.registry.sqlOf(TableName.parse("gold.m"))).hasSize(20);

        project.change(edit -> new Removals(edit).model("m", true));
        assertThat(apply("ann", "SELECT 19 AS a").findings()).isEmpty();
    }
}
