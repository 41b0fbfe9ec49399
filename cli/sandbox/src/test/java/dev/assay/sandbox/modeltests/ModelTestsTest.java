package dev.assay.sandbox.modeltests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.registry.Project;
import dev.assay.core.Finding;
import dev.assay.sandbox.modeltests.CaseResult.Status;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ModelTestsTest {
    private final List<Project.File> files = new ArrayList<>(List.of(new Project.File("contracts/t.yaml", """
            apiVersion: v3.1.0
            kind: DataContract
            id: test
            status: active
            version: 2.0.0
            schema:
              - name: t
                properties:
                  - {name: code, logicalType: string}
                  - {name: amount, logicalType: number, physicalType: "DECIMAL(20,2)"}
                  - {name: at, logicalType: timestamp}
            """)));

    @Test
    void valuesAreTakenAsTypedAndComparedByType() throws IOException {
        model("gold/m.sql", "SELECT code, amount, \"at\", code IS NULL AS nothing, -(0::DOUBLE) AS zero FROM silver.t");

        ModelTests tests = run("""
                given:
                  silver.t_v2:
                    - {code: NO, amount: 12345678901234567.89, at: "2026-03-01T01:30:00+03:00"}
                    - {code: 010, amount: 1e1}
                    - {code: "null"}
                    - {code: null}
                expect:
                  - {nothing: true, zero: 0}
                  - {code: "null", nothing: false, zero: 0}
                  - {code: "010", amount: 10.00, nothing: false, zero: 0}
                  - {code: "NO", amount: 12345678901234567.89, at: 2026-02-28 22:30:00, nothing: false, zero: 0}
                """);

        assertThat(report(tests)).isEmpty();
        assertThat(tests.cases()).extracting(CaseResult::status).containsExactly(Status.PASSED);
    }

    @Test
    void theDifferenceCountsRepeatsAndMindsOrderOnlyIfAsked() throws IOException {
        model("gold/m.sql", "SELECT code, amount FROM silver.t ORDER BY code");

        ModelTests tests = run("""
                cases:
                  - given: &rows {silver.t: [{code: b, amount: 1}, {code: a, amount: 12345678901234567.89}]}
                    expect: [{code: b}, {code: a}]
                  - given: *rows
                    ordered: true
                    expect: [{code: b}, {code: a}]
                  - given: *rows
                    expect:
                      - {code: a, amount: 12345678901234567.88}
                      - {code: b, amount: 1}
                      - {code: b, amount: 1}
                  - {given: *rows, expect: []}
                """);

        assertThat(tests.passed()).isFalse();
        assertThat(tests.cases())
                .map(each -> each.differences().stream()
                        .map(row -> row.kind().label() + row.cells() + row.position() + "@" + row.line())
                        .collect(Collectors.joining(" ")))
                .containsExactly(
                        "",
                        "missing[b]1@6 unexpected[a]1@null missing[a]2@6 unexpected[b]2@null",
                        "missing[a, 12345678901234567.88]null@9 unexpected[a, 12345678901234567.89]null@null missing[b, 1.00]null@11",
                        "unexpected[a, 12345678901234567.89]null@null unexpected[b, 1.00]null@null");
    }

    @Test
    void anUpstreamModelIsGivenOrElseRun() throws IOException {
        model("gold/sales/total_v1.sql", "SELECT sum(amount) AS total FROM silver.t");
        model("platinum/m.sql", "SELECT 2 * total AS doubled FROM gold.total");

        ModelTests tests = run("""
                cases:
                  - {given: {gold.total: [{total: 1.25}]}, expect: [{doubled: 2.5}]}
                  - {given: {silver.t: [{amount: 1}, {amount: 2}]}, expect: [{doubled: 6}]}
                  - {expect: [{doubled: null}]}
                """);

        assertThat(report(tests)).isEmpty();
        assertThat(tests.cases()).extracting(CaseResult::status).hasSize(3).containsOnly(Status.PASSED);
    }

    @Test
    void anotherProjectsTableAndNestedValues() throws IOException {
        model("gold/m.sql", "FROM silver.theirs");

        ModelTests tests = run("""
                types:
                  silver.theirs:
                    s: STRUCT(d DECIMAL(20,2), l INT[])
                    m: MAP(INT, TEXT)
                    b: BLOB
                    f: FLOAT
                cases:
                  - given: &rows
                      silver.theirs:
                        - {s: {d: 12345678901234567.89, l: [1, null]}, m: {1: "it's", 2: null}, b: \\x00ff, f: 1.1}
                        - {s: {l: []}, m: {}, f: NaN}
                    expect:
                      - {s: {l: [1, null], d: 12345678901234567.89}, m: {2: null, 01: "it's"}, b: \\x00FF, f: 1.1}
                      - {s: {l: []}, m: {}, f: nan}
                  - given: *rows
                    expect: [{s: {d: 12345678901234567.88, l: [1, null]}}, {s: {l: []}}]
                """);

        assertThat(report(tests)).isEmpty();
        assertThat(tests.cases()).extracting(CaseResult::status).containsExactly(Status.PASSED, Status.FAILED);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            FROM silver.t | expect: [] / given: {silver.t: [{amount: 1.005}]} | m.yaml:2: error: amount takes a DECIMAL(20,2), which cannot hold "1.005"
            FROM silver.t | given: {} / expect: [{cod: a}]          | m.yaml:2: error: gold.m has no column cod. Did you mean code?
            FROM silver.t | expect: [{code: [a]}]                   | m.yaml:1: error: code takes a VARCHAR. If this is text
            FROM silver.t | expect: [] / given: {silver.u: []}      | m.yaml:2: error: In this case gold.m does not read silver.u.
            FROM silver.t | expect: [] / given: {t: []}             | m.yaml:2: error: t is not a table's name
            FROM silver.t | expect: [] / orderd: true               | m.yaml:2: error: orderd means nothing here. Did you mean ordered?
            FROM silver.t | given: {silver.t: []}                   | m.yaml:1: error: expect is missing
            FROM silver.t | cases: []                               | m.yaml:1: error: There are no cases
            FROM silver.t | expect: [] / model: gold.x              | m.yaml:2: error: The project has no model gold.x.
            FROM silver.t | expect: [1]                             | m.yaml:1: error: Each entry of expect must hold
            FROM silver.t | ``                                      | m.yaml: error: A test has `given` and `expect`
            SELECT 1, / nope FROM silver.t | expect: []             | m.sql:2: error: Binder Error
            FROM / silver.u | expect: []                            | m.sql:2: error: No contract or model of this project defines silver.u
            FROM silver.u | expect: [] / types: {silver.u: {a: NOPE}} | m.yaml:2: error: Catalog Error
            FROM gold.m   | expect: []                              | m.sql:1: error: The models form a cycle
            FROM read_csv('x.csv') | expect: []                     | m.sql:1: error: The table function read_csv is not allowed
            """)
    void aFaultHasItsFileAndLine(String sql, String test, String error) throws IOException {
        model("gold/m.sql", sql.replace(" / ", "\n"));

        ModelTests tests = run(test.replace(" / ", "\n"));

        assertThat(tests.passed()).isFalse();
        assertThat(report(tests)).contains(error);
    }

    @Test
    void aHistoryHasTheGivenRowsOrElseItsModelsAsOpenVersions() throws IOException {
        model("gold/c.sql", "SELECT code FROM silver.t");
        model("gold/c.yaml", """
                {apiVersion: v3.1.0, kind: DataContract, id: c, version: 1.0.0, status: active, schema: [
                  {name: c, properties: [{name: code, primaryKey: true}], customProperties: {history: true}}]}
                """);
        model("gold/m.sql", "SELECT code, _valid_to IS NULL AS open FROM gold.c_history");

        ModelTests tests = run("""
                cases:
                  - given: {silver.t: [{code: a}]}
                    expect: [{code: a, open: true}]
                  - given: {gold.c_history: [{code: b, _valid_to: "2026-01-01T00:00:00Z"}]}
                    expect: [{code: b, open: false}]
                """);

        assertThat(report(tests)).isEmpty();
        assertThat(tests.cases()).extracting(CaseResult::status).containsExactly(Status.PASSED, Status.PASSED);
    }

    @Test
    void aSelectorChoosesTheTestsAndMacrosAreExpanded() throws IOException {
        model("assay.yaml", "vars: {rate: 3}");
        model("macros/m.sql", "CREATE MACRO gross(x) AS x * var('rate')");
        model("gold/priced.sql", "SELECT gross(2) AS n");
        model("gold/other.sql", "SELECT 1 AS n");
        model("tests/priced.yaml", "expect: [{n: 6}]");
        model("tests/other.yaml", "expect: [{n: 2}]");

        ModelTests tests = ModelTests.run(new Project(files).selecting("priced"), result -> {});

        assertThat(tests.cases()).extracting(CaseResult::status).containsExactly(Status.PASSED);
    }

    private void model(String path, String sql) {
        files.add(new Project.File(path, sql));
    }

    private ModelTests run(String test) throws IOException {
        files.add(new Project.File("tests/m.yaml", test));
        return ModelTests.run(new Project(files), result -> {});
    }

    private static String report(ModelTests tests) {
        return Stream.concat(tests.findings().stream(), tests.cases().stream().flatMap(each -> each.errors().stream()))
                .map(Finding::toString)
                .collect(Collectors.joining("\n"));
    }
}
