package dev.assay.project;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.registry.Project;
import java.sql.SQLException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VariablesTest extends CompilerTest {
    private static final String SETTINGS = """
            vars:
              start: 2026-01-01
              methods: [card, cash]
              rate: 0.20
              debt: -5
              code: 007
              quoted: "12"
              answer: no
              on: true
              none:
              odd: "it's\\na \\\\n'); --"
            environments:
              pr-7: {vars: {rate: 3}}
              "pr-*": {vars: {rate: 2, debt: 0}}
            """;

    private static Project project(String settings, String model) {
        return TestProjects.of(
                "assay.yaml",
                settings,
                "macros/m.sql",
                "CREATE MACRO taxed(x, by_ := var('rate')) AS x * by_;",
                "gold/x.sql",
                model);
    }

    @Test
    void aValueBecomesALiteralOfItsOwnKind() throws SQLException {
        String sql = projects.sql(project(SETTINGS, """
                SELECT DATE '2026-02-01' > var('start'), 'cash' IN var('methods'), var('rate'), 1-var('debt'), var('code'),
                  typeof(var('quoted')), var('answer'), var('on'), var('none'), var('odd'), var('other', var('debt') * 2), var('code', 1)
                """), null);

        assertThat(sql).hasLineCount(2);
        assertThat(projects.rows(sql))
                .containsExactly("true|true|0.20|6|007|VARCHAR|no|true|null|it's\na \\n'); --|-10|007");
    }

    @ParameterizedTest
    @CsvSource({",0.20|-5", "dev,0.20|-5", "pr-1,2|0", "pr-7,3|0"})
    void anEnvironmentsOwnNameWinsOverAPattern(@Nullable String environment, String row) throws SQLException {
        assertThat(projects.rows(projects.sql(project(SETTINGS, "SELECT taxed(1), var('debt')"), environment)))
                .containsExactly(row);
    }

    @Test
    void compilingAgainChangesNothing() {
        Project once = projects.compile(project(SETTINGS, "SELECT taxed(var('debt'))"), "pr-1")
                .project();

        assertThat(projects.compile(once, null).project()).isEqualTo(once);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
                                                   | var('rtae')  | gold/x.sql:1: error: There is no variable rtae. Did you mean rate?
                                                   | var(rate)    | in single quotes
                                                   | var()        | in single quotes
            environments: {dev: {vars: {rtae: 1}}} | 1            | assay.yaml:2: error: The top-level `vars` has no rtae
            environments: {dev: {rate: 1}}         | 1            | only `vars`
            environments: {prod: {vars: {rate: 1}}} | 1           | Production is no environment
            environments: {dev: {vars: {rate: {a: 1}}}} | 1       | a value or a list
            """)
    void aSlipIsRefused(@Nullable String settings, String value, String message) {
        assertThat(projects.errors(project("vars: {rate: 1}\n" + Objects.toString(settings, ""), "SELECT " + value)))
                .contains(message);
    }
}
