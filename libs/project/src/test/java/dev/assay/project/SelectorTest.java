package dev.assay.project;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.api.registry.Project;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SelectorTest extends CompilerTest {
    private static final Project SHOP = TestProjects.of(
            "assay.yaml", """
            sources: [{dataset: orders, folder: &in in}]
            vars:
              where: [*in, 007, "1", "a, b: c", -2.50, ~]
            consumers: [{name: finance, reads: [gold.revenue]}]
            """,
            "contracts/sales.yaml", """
            apiVersion: v3.1.0
            kind: DataContract
            id: sales
            version: 1.0.0
            status: active
            tags: [daily]
            schema: [{name: orders, properties: [{name: id, logicalType: integer}]}]
            """,
            "seeds/geo/countries.csv", "",
            "macros/m.sql", "CREATE MACRO places() AS TABLE FROM silver.countries;",
            "silver/staging/stg.sql", "FROM silver.orders_v1",
            "gold/finance/revenue_v2.sql", "FROM silver.stg, places(), silver.of_others",
            "gold/finance/margin.sql", "FROM gold.revenue",
            "platinum/score.sql", "SELECT var('where') AS w\nFROM gold.margin");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            margin                | margin
            GOLD.revenue          | revenue_v2
            +margin               | sales countries stg revenue_v2 margin
            1+revenue_v2          | countries stg revenue_v2
            stg+                  | stg revenue_v2 margin score
            orders+1              | sales stg
            1+margin+1            | revenue_v2 margin score
            @stg                  | sales countries stg revenue_v2 margin score
            gold/finance/         | revenue_v2 margin
            gold.finance          | revenue_v2 margin
            path:./gold/*/mar*.sql | margin
            staging  seeds        | countries stg
            tag:daily+1           | sales stg
            stg+,+margin,gold.*   | revenue_v2 margin
            """)
    void itMeansWhatItDoesInDbt(String selector, String names) {
        assertThat(projects.compile(SHOP.selecting(selector), null).written().files())
                .extracting(file -> FileRole.nameOf(file.path()))
                .filteredOn(name -> !name.matches("assay|m"))
                .containsExactly(names.split(" ", -1));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            stg margni    | Did you mean margin?
            tag:dialy     | Did you mean daily?
            stg,margin    | Nothing matches all
            state:changed | cannot select by state:
            @stg+         | is no selector
            ''            | is no selector
            """)
    void oneThatSelectsNothingIsAnError(String selector, String message) {
        assertThatThrownBy(() -> projects.compile(SHOP.selecting(selector), null))
                .hasMessageContaining(message);
    }

    @Test
    void anInputMustBeSelectedOrRegistered() {
        Compiled compiled = projects.compile(SHOP.selecting("score"), null);

        assertThat(compiled.requiring(table -> true).findings()).isEmpty();
        assertThat(compiled.requiring(table -> false).findings())
                .singleElement()
                .asString()
                .startsWith(
                        "platinum/score.sql:2: error: gold.margin is neither selected nor registered. Select +platinum.score");
    }

    @Test
    void theSettingsKeepTheirVariablesAndLoseTheirSourcesAndConsumers() {
        Project selected = projects.compile(SHOP.selecting("score"), null).written();

        assertThat(selected.files().get(0).content()).doesNotContain("sources", "consumers");
        assertThat(projects.sql(selected, null)).isEqualTo(projects.sql(SHOP, null));
    }

    @Test
    void theSettingsOfAFolderThatIsLeftOutGoTooAndAMisspeltOneStays() {
        Project project = TestProjects.of(
                "assay.yaml", "models: {gold/a: {serve: false}, gold/b/: {serve: false}, gold/typo: {serve: false}}",
                "gold/a/x.sql", "SELECT 1",
                "gold/b/y.sql", "SELECT 1");

        assertThat(projects.compile(project.selecting("x"), null)
                        .project()
                        .files()
                        .get(0)
                        .content())
                .contains("gold/a", "gold/typo")
                .doesNotContain("gold/b");
    }

    @Test
    void aReaderOfAModelsHistoryIsBelowThatModel() {
        Project project = TestProjects.of("gold/a.sql", "SELECT 1", "gold/b.sql", "FROM gold.a_history");

        assertThat(projects.compile(project.selecting("+b"), null).project().files())
                .extracting(Project.File::path)
                .containsExactlyInAnyOrder("gold/a.sql", "gold/b.sql");
    }

    @Test
    void aFaultInAnotherModelStopsNothing() {
        Project project = TestProjects.of("gold/bad.sql", "SELECT var('x')", "gold/good.sql", "SELECT 1");

        assertThat(projects.errors(project.selecting("good"))).isEmpty();
        assertThat(projects.errors(project.selecting("bad"))).contains("no variable x");
    }
}
